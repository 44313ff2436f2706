package org.shardscope.client.admin.replication;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.client.admin.Transactions;

/** A MariaDB position. It names only the last transaction of each replication domain. */
record MariaDbPosition(SortedMap<Long, Gtid> byDomain) implements Position {
    record Gtid(long domain, long server, long sequence) {
        @Override
        public String toString() {
            return domain + "-" + server + "-" + sequence;
        }
    }

    static MariaDbPosition parse(String text) {
        SortedMap<Long, Gtid> byDomain = new TreeMap<>();
        for (String item : text.isBlank() ? new String[0] : text.split(",", -1)) {
            String[] parts = item.strip().split("-", -1);
            if (parts.length != 3) {
                throw new IllegalArgumentException("not a GTID: " + item);
            }
            Gtid gtid = new Gtid(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
            byDomain.merge(gtid.domain(), gtid, (a, b) -> a.sequence() > b.sequence() ? a : b);
        }
        return new MariaDbPosition(byDomain);
    }

    MariaDbPosition withoutServer(long server) {
        SortedMap<Long, Gtid> rest = new TreeMap<>(byDomain);
        rest.values().removeIf(gtid -> gtid.server() == server);
        return new MariaDbPosition(rest);
    }

    boolean endsWithWriteOf(long server) {
        return byDomain.values().stream().anyMatch(gtid -> gtid.server() == server);
    }

    /** Where two servers gave one number to different transactions, only that last one can be named. */
    @Override
    public Optional<Transactions> beyond(Position other) {
        if (!(other instanceof MariaDbPosition theirs)) {
            return Optional.empty();
        }
        long count = 0;
        List<String> extra = new ArrayList<>();
        for (Gtid mine : byDomain.values()) {
            Gtid last = theirs.byDomain.getOrDefault(mine.domain(), new Gtid(mine.domain(), mine.server(), 0));
            long ahead = mine.sequence() - last.sequence();
            if (ahead > 0 || (ahead == 0 && mine.server() != last.server())) {
                count += Math.max(ahead, 1);
                extra.add(ahead > 1 ? "up to " + mine : mine.toString());
            }
        }
        return Optional.of(new Transactions(count, String.join(",", extra)));
    }

    @Override
    public String toString() {
        return byDomain.values().stream().map(Gtid::toString).collect(Collectors.joining(","));
    }
}
