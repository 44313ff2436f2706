package org.shardscope.collations.exactness;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.shardscope.collations.CharacterSet;

/** Counts what was checked against a server, and keeps examples of what differed. */
final class Differences {
    private static final int EXAMPLES_EACH = 3;

    private final Map<String, Long> checked = new TreeMap<>();
    private final Map<String, Integer> counts = new TreeMap<>();
    private final List<String> examples = new ArrayList<>();

    static String show(CharacterSet characterSet, byte[] text) {
        return characterSet
                .decode(text)
                .codePoints()
                .mapToObj(code -> code >= ' ' && code < 0x7F ? Character.toString(code) : "{%X}".formatted(code))
                .collect(Collectors.joining("", "'", "'"));
    }

    void count(String kind, long cases) {
        checked.merge(kind, cases, Long::sum);
    }

    void expect(String subject, Object server, Object library, Supplier<String> input) {
        if (!Objects.equals(server, library) && counts.merge(subject, 1, Integer::sum) <= EXAMPLES_EACH) {
            examples.add("%s %s: server %s, library %s".formatted(subject, input.get(), server, library));
        }
    }

    Map<String, Long> checked() {
        return checked;
    }

    Map<String, Integer> counts() {
        return counts;
    }

    /** The examples found since the last call. */
    List<String> takeExamples() {
        List<String> taken = List.copyOf(examples);
        examples.clear();
        return taken;
    }
}
