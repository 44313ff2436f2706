package org.shardscope.app.collation.audit;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.collations.Collation;

/** Pairs of different strings that a collation calls equal, the most ordinary first. */
final class Lookalikes {
    private static final List<Pair> ORDINARY = List.of(
            new Pair("anna", "Anna"),
            new Pair("rene", "René"),
            new Pair("rene", "rené"),
            new Pair("anna", "anna "),
            new Pair("Masse", "Maße"),
            new Pair("Mase", "Maße"),
            new Pair("Mueller", "Müller"),
            new Pair("anna", "an\u200Bna"),
            new Pair("anna", "anna\u00A0"),
            new Pair("a", "A"),
            new Pair("a", "a "),
            new Pair("", " "));
    private static final int LAST_CODE_POINT = 0x1FFFF;

    record Pair(String left, String right) {
        Pair after(String prefix) {
            return new Pair(prefix + left, prefix + right);
        }

        boolean isEqualIn(Collation collation) {
            return isHeldBy(collation) && collation.compare(left, right) == 0;
        }

        boolean isHeldBy(Collation collation) {
            return Repertoire.holds(collation.characterSet(), left + right);
        }
    }

    private Lookalikes() {}

    /** Lazy, for one thread: the single characters are weighed only if no ordinary pair will do. */
    static Stream<Pair> of(Collation collation) {
        Map<ByteBuffer, String> firstWithKey = new HashMap<>();
        Stream<Pair> characters = IntStream.rangeClosed('!', LAST_CODE_POINT)
                .filter(codePoint -> Character.isDefined(codePoint)
                        && Character.getType(codePoint) != Character.SURROGATE
                        && collation.characterSet().canEncode(codePoint))
                .mapToObj(Character::toString)
                .map(text -> new Pair(
                        firstWithKey.computeIfAbsent(ByteBuffer.wrap(collation.equalityKey(text)), _ -> text), text))
                .filter(pair -> !pair.left.equals(pair.right));
        return Stream.concat(ORDINARY.stream().filter(pair -> pair.isEqualIn(collation)), characters);
    }
}
