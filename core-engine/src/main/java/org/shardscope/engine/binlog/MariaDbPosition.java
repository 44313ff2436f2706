package org.shardscope.engine.binlog;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** The last transaction of each replication domain. */
record MariaDbPosition(Map<Long, Last> domains) implements Position {
    record Last(long server, long sequence) {}

    static MariaDbPosition parse(List<String> gtids) {
        Map<Long, Last> domains = new TreeMap<>();
        for (String gtid : gtids) {
            List<String> numbers = Splitter.on('-').splitToList(gtid);
            domains.put(
                    Long.parseLong(numbers.get(0)),
                    new Last(Long.parseLong(numbers.get(1)), Long.parseLong(numbers.get(2))));
        }
        return new MariaDbPosition(domains);
    }

    MariaDbPosition plus(long domain, Last transaction) {
        Map<Long, Last> grown = new TreeMap<>(domains);
        grown.put(domain, transaction);
        return new MariaDbPosition(grown);
    }

    @Override
    public boolean includes(Position other) {
        return ((MariaDbPosition) other).domains.entrySet().stream().allMatch(theirs -> {
            Last ours = domains.get(theirs.getKey());
            return ours != null && ours.sequence >= theirs.getValue().sequence;
        });
    }

    /** Whether the two have given one sequence number to different servers' transactions. */
    boolean contradicts(MariaDbPosition other) {
        return other.domains.entrySet().stream().anyMatch(theirs -> {
            Last ours = domains.get(theirs.getKey());
            return ours != null && ours.sequence == theirs.getValue().sequence && !ours.equals(theirs.getValue());
        });
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        domains.forEach((domain, last) -> text.add(domain + "-" + last.server + "-" + last.sequence));
        return text.toString();
    }
}
