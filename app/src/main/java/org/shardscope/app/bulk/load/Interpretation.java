package org.shardscope.app.bulk.load;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** How one pass reads each {@link Doubt}: as the user said, or else as a value of the file shows, as 25/04/2025 does. */
final class Interpretation {
    private final Map<Doubt, Boolean> known = new EnumMap<>(Doubt.class);
    private final Map<Doubt, String> sources = new EnumMap<>(Doubt.class);
    private final Set<Doubt> guessed = EnumSet.noneOf(Doubt.class);
    private final Map<Doubt, String> open = new EnumMap<>(Doubt.class);
    private boolean late;
    private long unanswered;
    private Supplier<String> place = () -> "";

    Interpretation(Map<Doubt, Boolean> given) {
        known.putAll(given);
    }

    /** {@code cell} words the line, the column and the value that are being read. */
    void locateBy(Supplier<String> cell) {
        place = cell;
    }

    /** For a value that must be asked about unless the file settles it. Until then it is read the first way. */
    boolean ask(Doubt doubt) {
        if (!known.containsKey(doubt)) {
            open.computeIfAbsent(doubt, _ -> place.get());
            unanswered++;
        }
        return assume(doubt);
    }

    /** For a value that is read the first way unless the file shows otherwise. */
    boolean assume(Doubt doubt) {
        if (!known.containsKey(doubt)) {
            guessed.add(doubt);
        }
        return known.getOrDefault(doubt, true);
    }

    /** For a value that has only this reading. */
    void witness(Doubt doubt, boolean answer) throws BadValue {
        Boolean before = known.putIfAbsent(doubt, answer);
        if (before == null) {
            sources.put(doubt, place.get());
            late |= open.remove(doubt) != null || (!answer && guessed.contains(doubt));
        } else if (before != answer) {
            throw new BadValue("is written the other way than "
                    + (sources.containsKey(doubt)
                            ? "this: " + sources.get(doubt)
                            : "was said: " + doubt.meaning(before)));
        }
    }

    /** How often a value has been asked about in vain. */
    long unanswered() {
        return unanswered;
    }

    /** Whether the file has shown how to read values that came earlier, so that it must be read again. */
    boolean cameLate() {
        return late;
    }

    /** For the next pass. */
    Interpretation settled() {
        Interpretation next = new Interpretation(known);
        next.sources.putAll(sources);
        return next;
    }

    /** The first value of each doubt that nothing has settled. */
    Map<Doubt, String> open() {
        return open;
    }
}
