package org.shardscope.collations;

import java.util.Optional;

/**
 * A string expression, as far as choosing a collation goes. The server kind is the collation's.
 *
 * <p>Two things are left to the caller. A constant that the winning character set cannot hold is error 1267 too. A
 * number is a {@code latin1} operand, and a result that is still {@link Coercibility#NUMERIC} takes the connection's
 * collation.
 *
 * @param asciiOnly whether it can hold only ASCII, as a number or a literal of ASCII characters does
 */
public record Operand(Collation collation, Coercibility coercibility, boolean asciiOnly) {
    public Operand(Collation collation, Coercibility coercibility) {
        this(
                collation,
                coercibility,
                coercibility == Coercibility.NUMERIC
                        || coercibility == Coercibility.IGNORABLE
                        || collation.characterSet().name().equals("ascii"));
    }

    /** The collation in which the two are compared; empty where the server raises error 1267. */
    public Optional<Collation> comparedWith(Operand other) {
        boolean withNumber = coercibility == Coercibility.NUMERIC || other.coercibility == Coercibility.NUMERIC;
        return combinedWith(other)
                .filter(result -> result.coercibility != Coercibility.NONE || (withNumber && isMySql()))
                .map(Operand::collation);
    }

    /** The result of {@code CONCAT}, {@code IF} or the like; empty where the server raises error 1267. */
    public Optional<Operand> combinedWith(Operand other) {
        if (isMySql()
                && coercibility == Coercibility.EXPLICIT
                && other.coercibility == coercibility
                && !collation.equals(other.collation)) {
            return Optional.empty();
        }
        Optional<Operand> winner =
                characterSet().equals(other.characterSet()) ? withinCharacterSet(other) : acrossCharacterSets(other);
        return winner.map(won -> new Operand(won.collation, won.coercibility, asciiOnly && other.asciiOnly));
    }

    /** The text of error 1267. */
    public String conflictMessage(Operand other, String operation) {
        return "Illegal mix of collations (%s) and (%s) for operation '%s'"
                .formatted(describe(), other.describe(), operation);
    }

    private Optional<Operand> withinCharacterSet(Operand other) {
        if (coercibility != other.coercibility || collation.equals(other.collation)) {
            return Optional.of(other.outranks(this) ? other : this);
        }
        if (coercibility == Coercibility.EXPLICIT) {
            return Optional.empty();
        }
        if (collation.isBinary() && other.collation.isBinary()) {
            return isMySql() ? Optional.of(new Operand(collation, Coercibility.NONE)) : Optional.empty();
        }
        if (collation.isBinary() || other.collation.isBinary()) {
            return Optional.of(collation.isBinary() ? this : other);
        }
        return Optional.of(new Operand(characterSet().binaryCollation(), Coercibility.NONE));
    }

    private Optional<Operand> acrossCharacterSets(Operand other) {
        if (characterSet().isBinary()) {
            return Optional.of(other.outranks(this) ? other : this);
        }
        if (other.characterSet().isBinary()) {
            return Optional.of(outranks(other) ? this : other);
        }
        if (absorbs(other)) {
            return Optional.of(this);
        }
        if (other.absorbs(this)) {
            return Optional.of(other);
        }
        Operand weaker = outranks(other) ? other : this;
        return coercibility != other.coercibility && weaker.isConstant()
                ? Optional.of(outranks(other) ? this : other)
                : Optional.empty();
    }

    /** Whether the other operand converts to this one's character set because that is taken to hold all of it. */
    private boolean absorbs(Operand other) {
        if (other.outranks(this)) {
            return false;
        }
        CharacterSet mine = characterSet();
        CharacterSet theirs = other.characterSet();
        // MariaDB knows that swe7 has letters in place of some ASCII punctuation.
        boolean holdsTheirAscii = other.asciiOnly && (isMySql() || !mine.name().equals("swe7"));
        if (outranks(other)) {
            return mine.isUnicode() || holdsTheirAscii;
        }
        boolean wider = isMySql()
                ? mine.name().equals("utf8mb4")
                        || mine.name().equals("utf32")
                        || theirs.name().equals("ascii")
                : mine.name().equals("utf8mb4") && theirs.name().equals("utf8mb3");
        return wider || (mine.isUnicode() && !theirs.isUnicode()) || (holdsTheirAscii && !asciiOnly);
    }

    private boolean isConstant() {
        return coercibility.value() >= Coercibility.SYSTEM_CONSTANT.value() && coercibility != Coercibility.NUMERIC;
    }

    private boolean isMySql() {
        return collation.serverKind() == ServerKind.MYSQL;
    }

    private boolean outranks(Operand other) {
        return coercibility.value() < other.coercibility.value();
    }

    private CharacterSet characterSet() {
        return collation.characterSet();
    }

    private String describe() {
        return collation.name() + "," + (coercibility == Coercibility.SYSTEM_CONSTANT ? "SYSCONST" : coercibility);
    }
}
