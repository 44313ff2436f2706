package org.shardscope.engine.control.workflow.copy;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.shardscope.engine.binlog.RowChange;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.write.ForeignKeyLink;
import org.shardscope.engine.plan.write.ForeignKeyRules;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Finds the rows that a foreign key's action may have changed, which the binary log does not mention. When a parent's
 * value goes or changes, every child that has the old or the new value, on either side, is copied again.
 */
public final class Cascades {
    private static final int VALUES_PER_QUERY = 500;

    private record Edge(TableCopy parent, KeyFields referenced, TableCopy child, KeyFields referring) {}

    private final Map<Edge, Set<Key>> values = new LinkedHashMap<>();

    /** @param tables parents first */
    Cascades(List<TableCopy> tables) {
        for (TableCopy parent : tables) {
            for (TableCopy child : tables) {
                child.cascades().stream()
                        .filter(key -> key.parentTable().equals(parent.name()))
                        .forEach(key -> values.put(
                                new Edge(
                                        parent,
                                        parent.source().fields(key.parentColumns()),
                                        child,
                                        child.source().fields(key.columns())),
                                new HashSet<>()));
            }
        }
    }

    /**
     * Puts each table after those from which changes cascade to it. In a circle, a row could be copied and then lose the
     * trail to its ancestor, so that is refused unless the engine carries out an action there, whose changes are logged.
     */
    public static List<Table> parentsFirst(List<Table> tables) {
        List<Table> sorted = new ArrayList<>();
        List<Table> left = new ArrayList<>(tables);
        while (!left.isEmpty()) {
            List<Table> free = withNoParentAmong(left, _ -> true);
            if (free.isEmpty()) {
                free = withNoParentAmong(left, ForeignKeyLink::childrenAreNear);
            }
            if (free.isEmpty()) {
                throw SqlError.unsupported(
                        "copying %s, where the actions of foreign keys cascade in a circle within a shard"
                                .formatted(left));
            }
            sorted.addAll(free);
            left.removeAll(free);
        }
        return sorted;
    }

    private static List<Table> withNoParentAmong(List<Table> tables, Predicate<ForeignKeyLink> counts) {
        return tables.stream()
                .filter(table -> ForeignKeyRules.parentsOf(table).stream()
                        .noneMatch(link ->
                                link.key().changesChildren() && tables.contains(link.parent()) && counts.test(link)))
                .toList();
    }

    void note(TableCopy table, RowChange change) {
        values.forEach((edge, noted) -> {
            if (edge.parent().equals(table)) {
                List<Key> images = Stream.of(change.before(), change.after())
                        .filter(Objects::nonNull)
                        .map(image -> edge.referenced().read(change.table(), image))
                        .toList();
                boolean lostValue = change.before() != null
                        && (change.after() == null || !images.getFirst().equals(images.getLast()));
                // By the time this row is read, a cascade from further up may have taken it, and with it the trail.
                if (lostValue || !table.cascades().isEmpty()) {
                    noted.addAll(images);
                }
            }
        });
    }

    boolean isEmpty() {
        return values.values().stream().allMatch(Set::isEmpty);
    }

    /** Reports the children of all that has been noted, and theirs in turn. */
    void findChildren(PrimaryConnections from, PrimaryConnections to, BiConsumer<TableCopy, Key> found) {
        SetMultimap<Edge, Key> sought = HashMultimap.create();
        for (int before = -1; before < sought.size(); ) {
            before = sought.size();
            values.forEach((edge, noted) -> {
                noted.removeIf(Key::hasNull);
                List<Key> fresh =
                        noted.stream().filter(key -> sought.put(edge, key)).toList();
                for (List<Key> some : Iterables.partition(fresh, VALUES_PER_QUERY)) {
                    edge.child()
                            .sources()
                            .forEach(place -> search(edge, some, from.to(place.shard()), place.table(), found));
                    edge.child()
                            .targets()
                            .forEach(place -> search(edge, some, to.to(place.shard()), place.table(), found));
                }
            });
        }
    }

    private void search(
            Edge edge, List<Key> parents, ServerConnection server, TableName table, BiConsumer<TableCopy, Key> found) {
        String from =
                " FROM " + Printer.print(table) + " WHERE " + edge.referring().matching(parents);
        KeyFields key = edge.child().key();
        server.query("SELECT " + key.expressions() + from).forEach(row -> found.accept(edge.child(), key.read(row, 0)));
        values.forEach((next, noted) -> {
            if (next.parent().equals(edge.child())) {
                server.query("SELECT " + next.referenced().expressions() + from)
                        .forEach(row -> noted.add(next.referenced().read(row, 0)));
            }
        });
    }

    void clear() {
        values.values().forEach(Set::clear);
    }
}
