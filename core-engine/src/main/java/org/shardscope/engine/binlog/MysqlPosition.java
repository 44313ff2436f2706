package org.shardscope.engine.binlog;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import org.shardscope.engine.wire.PayloadWriter;

/** The numbers of each server's transactions, as half-open ranges. */
record MysqlPosition(Map<UUID, ImmutableRangeSet<Long>> servers) implements Position {
    static MysqlPosition parse(List<String> sets) {
        Map<UUID, ImmutableRangeSet<Long>> servers = new TreeMap<>();
        for (String set : sets) {
            List<String> parts = Splitter.on(':').splitToList(set);
            List<Range<Long>> ranges = new ArrayList<>();
            for (String range : parts.subList(1, parts.size())) {
                List<String> ends = Splitter.on('-').splitToList(range);
                ranges.add(Range.closedOpen(Long.parseLong(ends.getFirst()), Long.parseLong(ends.getLast()) + 1));
            }
            servers.put(UUID.fromString(parts.getFirst()), ImmutableRangeSet.unionOf(ranges));
        }
        return new MysqlPosition(servers);
    }

    MysqlPosition plus(UUID server, long number) {
        Map<UUID, ImmutableRangeSet<Long>> grown = new TreeMap<>(servers);
        grown.merge(server, ImmutableRangeSet.of(Range.closedOpen(number, number + 1)), ImmutableRangeSet::union);
        return new MysqlPosition(grown);
    }

    @Override
    public boolean includes(Position other) {
        return ((MysqlPosition) other)
                .servers.entrySet().stream()
                        .allMatch(theirs -> servers.getOrDefault(theirs.getKey(), ImmutableRangeSet.of())
                                .enclosesAll(theirs.getValue()));
    }

    /** The form that COM_BINLOG_DUMP_GTID takes. */
    byte[] encoded() {
        PayloadWriter out = new PayloadWriter().fixed(servers.size(), 8);
        servers.forEach((server, numbers) -> {
            out.fixed(Long.reverseBytes(server.getMostSignificantBits()), 8)
                    .fixed(Long.reverseBytes(server.getLeastSignificantBits()), 8)
                    .fixed(numbers.asRanges().size(), 8);
            numbers.asRanges()
                    .forEach(range -> out.fixed(range.lowerEndpoint(), 8).fixed(range.upperEndpoint(), 8));
        });
        return out.toByteArray();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",");
        servers.forEach((server, numbers) -> {
            StringBuilder set = new StringBuilder(server.toString());
            for (Range<Long> range : numbers.asRanges()) {
                long last = range.upperEndpoint() - 1;
                set.append(':').append(range.lowerEndpoint()).append(last > range.lowerEndpoint() ? "-" + last : "");
            }
            text.add(set);
        });
        return text.toString();
    }
}
