package org.shardscope.engine.control.dump;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What was converted or left out, under one heading for each reason. */
public final class DumpNotes {
    private static final int MAX_SHOWN = 30;

    private final Map<String, Set<String>> items = new LinkedHashMap<>();
    private final Multiset<String> more = HashMultiset.create();

    public void add(String heading, String item) {
        Set<String> known = items.computeIfAbsent(heading, _ -> new LinkedHashSet<>());
        if (known.size() < MAX_SHOWN) {
            known.add(item);
        } else if (!known.contains(item)) {
            more.add(heading);
        }
    }

    public Set<String> under(String heading) {
        return items.getOrDefault(heading, Set.of());
    }

    /** One sentence for each heading. */
    public List<String> sentences() {
        return items.entrySet().stream()
                .map(note -> note.getKey() + ": " + String.join(", ", note.getValue())
                        + (more.contains(note.getKey()) ? " and " + more.count(note.getKey()) + " more." : "."))
                .toList();
    }
}
