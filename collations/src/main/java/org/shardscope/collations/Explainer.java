package org.shardscope.collations;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.shardscope.collations.Comparison.Position;
import org.shardscope.collations.Comparison.Reason;
import org.shardscope.collations.Explanation.Kind;
import org.shardscope.collations.Explanation.Strength;
import org.shardscope.collations.Explanation.Unit;
import org.shardscope.collations.Explanation.Weight;
import org.shardscope.collations.table.Level;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.Weights;

/** Traces one string through the levels that comparison uses. */
final class Explainer {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final Ordering ordering;
    private final CharacterSet characterSet;
    private final String text;
    private final List<Unit> units = new ArrayList<>();
    private final List<List<Step>> stepsByLevel = new ArrayList<>();

    /** A weight as the scan gave it, for the chars from {@code start} to {@code end}. */
    private record Scanned(int start, int end, int weight) {}

    private record Step(int weight, Optional<Position> position) {}

    Explainer(Ordering ordering, CharacterSet characterSet, String text) {
        this.ordering = ordering;
        this.characterSet = characterSet;
        this.text = text;
        List<List<Scanned>> scans = scan();
        List<Integer> starts = unitStarts(scans);
        List<List<List<Weight>>> weightsByUnit = new ArrayList<>();
        int[] unitAt = new int[text.length()];
        for (int unit = 0; unit < starts.size() - 1; unit++) {
            for (int i = starts.get(unit); i < starts.get(unit + 1); i++) {
                unitAt[i] = unit;
            }
            weightsByUnit.add(
                    scans.stream().<List<Weight>>map(_ -> new ArrayList<>()).toList());
        }
        for (int level = 0; level < scans.size(); level++) {
            List<Step> steps = new ArrayList<>();
            for (Scanned scanned : scans.get(level)) {
                if (scanned.start == scanned.end) {
                    steps.add(new Step(scanned.weight, Optional.empty()));
                    continue;
                }
                int unit = unitAt[scanned.start];
                List<Weight> weights = weightsByUnit.get(unit).get(level);
                String hex =
                        HEX.toHexDigits(Weights.value(scanned.weight)).substring(8 - 2 * Weights.width(scanned.weight));
                weights.add(new Weight(hasOneWeightEach() && !weights.isEmpty() ? weights.removeLast() + hex : hex));
                steps.add(new Step(scanned.weight, Optional.of(new Position(unit, weights.size() - 1))));
            }
            stepsByLevel.add(steps);
        }
        for (int unit = 0; unit < weightsByUnit.size(); unit++) {
            units.add(unit(starts.get(unit), starts.get(unit + 1), weightsByUnit.get(unit)));
        }
    }

    Explanation explanation() {
        List<Strength> levels = List.of(Strength.values()).subList(0, stepsByLevel.size());
        if (ordering.spec().name().endsWith("_ai_cs")) {
            levels = List.of(Strength.PRIMARY, Strength.TERTIARY);
        } else if (ordering.spec().scheme() == Scheme.WORDS) {
            levels = List.of(Strength.PRIMARY, Strength.TERTIARY, Strength.QUATERNARY);
        }
        return new Explanation(text, levels, List.copyOf(units));
    }

    Comparison against(Explainer other) {
        boolean padded = false;
        for (int level = 0; level < stepsByLevel.size(); level++) {
            int padding = ordering.levels().get(level).padding();
            List<Step> leftSteps = stepsByLevel.get(level);
            List<Step> rightSteps = other.stepsByLevel.get(level);
            for (int i = 0; i < Math.max(leftSteps.size(), rightSteps.size()); i++) {
                Optional<Step> left = i < leftSteps.size() ? Optional.of(leftSteps.get(i)) : Optional.empty();
                Optional<Step> right = i < rightSteps.size() ? Optional.of(rightSteps.get(i)) : Optional.empty();
                int order = Integer.compare(
                        left.map(Step::weight).orElse(padding),
                        right.map(Step::weight).orElse(padding));
                boolean ranOut = left.flatMap(Step::position).isEmpty()
                        || right.flatMap(Step::position).isEmpty();
                if (order != 0) {
                    Reason reason = !ranOut ? Reason.WEIGHT : padding == Weights.NONE ? Reason.LENGTH : Reason.PADDING;
                    return new Comparison(
                            explanation(),
                            other.explanation(),
                            order,
                            reason,
                            level,
                            left.flatMap(Step::position),
                            right.flatMap(Step::position));
                }
                padded |= left.isEmpty() || right.isEmpty();
            }
        }
        Reason reason = padded ? Reason.EQUAL_BY_PADDING : Reason.SAME_WEIGHTS;
        return new Comparison(explanation(), other.explanation(), 0, reason, -1, Optional.empty(), Optional.empty());
    }

    private List<List<Scanned>> scan() {
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        List<Integer> indexOfByte = new ArrayList<>();
        for (int index = 0; index < text.length(); index = after(index)) {
            encoded.writeBytes(characterSet.encode(text.substring(index, after(index))));
            while (indexOfByte.size() < encoded.size()) {
                indexOfByte.add(index);
            }
        }
        List<List<Scanned>> scans = new ArrayList<>();
        for (Level level : ordering.levels()) {
            List<Scanned> scan = new ArrayList<>();
            level.scan(
                    encoded.toByteArray(),
                    0,
                    encoded.size(),
                    (start, end, weight) -> scan.add(
                            start == end
                                    ? new Scanned(0, 0, weight)
                                    : new Scanned(indexOfByte.get(start), after(indexOfByte.get(end - 1)), weight)));
            scans.add(scan);
        }
        return scans;
    }

    /** Where each unit starts, and then the text's end. */
    private List<Integer> unitStarts(List<List<Scanned>> scans) {
        BitSet starts = new BitSet();
        IntStream.iterate(0, index -> index < text.length(), this::after).forEach(starts::set);
        starts.set(text.length());
        scans.forEach(scan ->
                scan.forEach(scanned -> starts.clear(Math.min(scanned.start + 1, scanned.end), scanned.end)));
        return starts.stream().boxed().toList();
    }

    private Unit unit(int start, int end, List<List<Weight>> weights) {
        int codePoint = text.codePointAt(start);
        boolean replaced = !characterSet.canEncode(codePoint);
        Kind kind;
        if (end > after(start)) {
            kind = Kind.CONTRACTION;
        } else if (weights.stream().allMatch(List::isEmpty)) {
            kind = Kind.IGNORABLE;
        } else if (ordering.spec().scheme() == Scheme.WORDS) {
            kind = Kind.PLAIN;
        } else if (isImplicit(codePoint, weights.getFirst())) {
            kind = Kind.IMPLICIT;
        } else {
            kind = weights.getFirst().size() > 1 ? Kind.EXPANSION : Kind.PLAIN;
        }
        return new Unit(
                start, end, kind, replaced, weights.stream().map(List::copyOf).toList());
    }

    private static boolean isImplicit(int codePoint, List<Weight> primary) {
        if (primary.size() == 1) {
            return Character.isSupplementaryCodePoint(codePoint)
                    && primary.getFirst().hex().equals("FFFD");
        }
        // UCA derives two weights: a base for the block, then the low bits of the code point.
        return primary.size() == 2
                && (primary.getFirst().hex().startsWith("FB0")
                        || HexFormat.fromHexDigits(primary.getLast().hex()) == ((codePoint & 0x7FFF) | 0x8000));
    }

    /** Such collations store a wide weight in parts, which are not an expansion. */
    private boolean hasOneWeightEach() {
        return ordering.spec().scheme() == Scheme.BYTES
                || ordering.spec().name().equals("gb18030_chinese_ci");
    }

    private int after(int index) {
        return text.offsetByCodePoints(index, 1);
    }
}
