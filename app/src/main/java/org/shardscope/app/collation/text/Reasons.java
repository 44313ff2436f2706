package org.shardscope.app.collation.text;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Comparison;
import org.shardscope.collations.Comparison.Position;
import org.shardscope.collations.Explanation;
import org.shardscope.collations.Explanation.Kind;
import org.shardscope.collations.Explanation.Strength;
import org.shardscope.collations.Explanation.Unit;
import org.shardscope.collations.Explanation.Weight;

/** Says in one sentence why two strings, A and B, compare as they do. */
public final class Reasons {
    private final Collation collation;
    private final Comparison comparison;

    private Reasons(Collation collation, Comparison comparison) {
        this.collation = collation;
        this.comparison = comparison;
    }

    public static String verdict(int order) {
        return order == 0 ? "Equal" : order < 0 ? "A sorts before B" : "A sorts after B";
    }

    public static String sentence(Collation collation, Comparison comparison) {
        Reasons reasons = new Reasons(collation, comparison);
        return switch (comparison.reason()) {
            case SAME_WEIGHTS -> reasons.sameWeights();
            case EQUAL_BY_PADDING -> reasons.equalByPadding();
            case WEIGHT -> reasons.differentWeight();
            case PADDING, LENGTH -> reasons.oneRunsOut();
        };
    }

    /** Whether A is the string that PAD SPACE extends, in a comparison that is equal by padding. */
    public static boolean padsLeft(Comparison comparison) {
        for (int level = 0; level < comparison.left().levels().size(); level++) {
            int difference = weights(comparison.left().units(), level).length()
                    - weights(comparison.right().units(), level).length();
            if (difference != 0) {
                return difference < 0;
            }
        }
        return false;
    }

    private String equalByPadding() {
        boolean left = padsLeft(comparison);
        return "This is a PAD SPACE collation, so %s is compared as if spaces followed it, and then it weighs the same as %s."
                .formatted(name(left), name(!left));
    }

    private String differentWeight() {
        Position left = comparison.leftPosition().orElseThrow();
        Position right = comparison.rightPosition().orElseThrow();
        return "%sthe first weights to differ are %s in A and %s in B, and the lower sorts first."
                .formatted(earlierLevels(), weightOf(comparison.left(), left), weightOf(comparison.right(), right))
                .transform(Reasons::capitalized);
    }

    private String oneRunsOut() {
        boolean leftEnded = comparison.leftPosition().isEmpty();
        Explanation longer = leftEnded ? comparison.right() : comparison.left();
        Position next = (leftEnded ? comparison.rightPosition() : comparison.leftPosition()).orElseThrow();
        String start = capitalized("%s%s runs out of weights where %s goes on with %s"
                .formatted(earlierLevels(), name(leftEnded), name(!leftEnded), weightOf(longer, next)));
        if (comparison.reason() == Comparison.Reason.PADDING) {
            return "%s; PAD SPACE sets a space against that, and the space weighs %s."
                    .formatted(start, leftEnded == (comparison.order() < 0) ? "less" : "more");
        }
        return !collation.padSpace()
                        && text(longer, List.of(longer.units().get(next.unit())))
                                .equals(" ")
                ? start + ", and in a NO PAD collation a space counts like any other character."
                : start + ", so " + name(leftEnded) + " sorts first.";
    }

    private String earlierLevels() {
        if (comparison.level() == 0) {
            return "";
        }
        List<Strength> levels = comparison.left().levels();
        return "they tie at the %s level%s; at the %s level "
                .formatted(
                        levels.subList(0, comparison.level()).stream()
                                .map(Reasons::levelName)
                                .collect(Collectors.joining(" and ")),
                        comparison.level() == 1 ? "" : "s",
                        levelName(levels.get(comparison.level())));
    }

    private String weightOf(Explanation explanation, Position position) {
        Unit unit = explanation.units().get(position.unit());
        return "%s (%s%s)"
                .formatted(
                        unit.weights().get(comparison.level()).get(position.weight()),
                        unit.kind() == Kind.CONTRACTION ? "the contraction " : "",
                        Glyphs.quoted(text(explanation, List.of(unit))) + (unit.replaced() ? " as “?”" : ""));
    }

    /** Names the first stretch at which the texts differ: the shortest after which their weights are level again. */
    private String sameWeights() {
        Explanation a = comparison.left();
        Explanation b = comparison.right();
        if (a.text().equals(b.text())) {
            return "The two strings are identical.";
        }
        int start = 0;
        while (start < Math.min(a.units().size(), b.units().size())
                && a.units().get(start).equals(b.units().get(start))
                && text(a, a.units().subList(start, start + 1))
                        .equals(text(b, b.units().subList(start, start + 1)))) {
            start++;
        }
        List<Unit> restOfA = a.units().subList(start, a.units().size());
        List<Unit> restOfB = b.units().subList(start, b.units().size());
        int fromA = 0;
        int fromB = 0;
        do {
            boolean takeFromA = fromB == restOfB.size()
                    || (fromA < restOfA.size()
                            && weights(restOfA.subList(0, fromA + 1), 0).length()
                                    <= weights(restOfB.subList(0, fromB + 1), 0).length());
            fromA += takeFromA ? 1 : 0;
            fromB += takeFromA ? 0 : 1;
        } while (!weighTheSame(restOfA.subList(0, fromA), restOfB.subList(0, fromB))
                && fromA + fromB < restOfA.size() + restOfB.size());
        boolean restIsSame =
                text(a, restOfA.subList(fromA, restOfA.size())).equals(text(b, restOfB.subList(fromB, restOfB.size())));
        return capitalized(stretch(restOfA.subList(0, fromA), restOfB.subList(0, fromB)))
                + (restIsSame ? "." : "; the rest weighs the same too.");
    }

    private String stretch(List<Unit> inA, List<Unit> inB) {
        String a = text(comparison.left(), inA);
        String b = text(comparison.right(), inB);
        if (inA.isEmpty() || inB.isEmpty()) {
            return "%s in %s has no weight, so this collation ignores it"
                    .formatted(Glyphs.quoted(a + b), name(inB.isEmpty()));
        }
        if (!Repertoire.holds(collation.characterSet(), a + b)) {
            return "%s and %s weigh the same once converted to %s"
                    .formatted(Glyphs.quoted(a), Glyphs.quoted(b), collation.characterSet());
        }
        if (expandsTo(inA, inB)) {
            return Glyphs.quoted(a) + " expands to the same weights as " + Glyphs.quoted(b);
        }
        if (expandsTo(inB, inA)) {
            return Glyphs.quoted(b) + " expands to the same weights as " + Glyphs.quoted(a);
        }
        return Glyphs.quoted(a) + " and " + Glyphs.quoted(b) + " weigh the same" + difference(a, b, inA.getFirst());
    }

    private static boolean expandsTo(List<Unit> one, List<Unit> several) {
        return one.size() == 1 && one.getFirst().kind() == Kind.EXPANSION && several.size() > 1;
    }

    private String difference(String a, String b, Unit first) {
        if (first.kind() == Kind.IMPLICIT && weights(List.of(first), 0).equals("FFFD")) {
            return ", as this collation gives one weight to every character above U+FFFF";
        }
        if (decomposed(a).equals(decomposed(b))) {
            return ", being two spellings of one character";
        }
        if (a.equalsIgnoreCase(b) && !collation.caseSensitive()) {
            return ", as this collation ignores case";
        }
        String bareA = decomposed(a).replaceAll("\\p{Mn}", "");
        String bareB = decomposed(b).replaceAll("\\p{Mn}", "");
        return bareA.equals(bareB) ? ", as this collation ignores that accent" : " in this collation";
    }

    private static String decomposed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFD);
    }

    private boolean weighTheSame(List<Unit> a, List<Unit> b) {
        for (int level = 0; level < comparison.left().levels().size(); level++) {
            if (!weights(a, level).equals(weights(b, level))) {
                return false;
            }
        }
        return true;
    }

    private static String weights(List<Unit> units, int level) {
        return units.stream()
                .flatMap(unit -> unit.weights().get(level).stream())
                .map(Weight::hex)
                .collect(Collectors.joining());
    }

    private static String text(Explanation explanation, List<Unit> units) {
        return units.isEmpty()
                ? ""
                : explanation
                        .text()
                        .substring(units.getFirst().start(), units.getLast().end());
    }

    private static String levelName(Strength strength) {
        return strength.name().toLowerCase(Locale.ROOT);
    }

    private static String name(boolean left) {
        return left ? "A" : "B";
    }

    private static String capitalized(String sentence) {
        return Character.toUpperCase(sentence.charAt(0)) + sentence.substring(1);
    }
}
