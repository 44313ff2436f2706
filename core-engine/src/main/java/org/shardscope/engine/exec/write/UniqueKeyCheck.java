package org.shardscope.engine.exec.write;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Makes sure that no other shard has the values which rows have just got in a unique key. Since each writer looks only
 * after it has written, of two that race at least one finds the other's row, in any isolation level.
 */
final class UniqueKeyCheck {
    private final WrittenTable target;
    private final TableKey key;
    private final RowPlacement placement;
    private final WriteScope scope;
    private final KeySearch search;
    private final List<Column> columns;

    UniqueKeyCheck(WrittenTable target, TableKey key, RowPlacement placement, WriteScope scope) {
        this.target = target;
        this.key = key;
        this.placement = placement;
        this.scope = scope;
        this.search = new KeySearch(target, key, scope.session());
        this.columns = search.columns();
    }

    void check(List<RowEdit> edits) {
        List<Column> sources = target.columns(target.sourcesOf(key));
        List<RowImage> rows = placement.bringing(edits, sources).stream()
                .filter(row -> !row.hasNull(columns))
                .toList();
        requireNoneInFlight(rows);
        Map<ShardId, List<RowImage>> written = placement.group(rows);
        IdentityHashMap<RowImage, ShardId> homes = new IdentityHashMap<>();
        written.forEach((shard, local) -> local.forEach(row -> homes.put(row, shard)));
        for (KeySearch.Visit visit : search.visits(rows, columns, row -> elsewhere(row, homes.get(row)))) {
            List<RowImage> found = search.peek(visit);
            if (found == null) {
                // Of two that find each other, the one whose row is on the later shard gives way.
                boolean yields = scope.mayYield()
                        && written.keySet().stream()
                                .anyMatch(home ->
                                        home.name().compareTo(visit.shard().name()) > 0);
                found = search.share(visit, yields);
            }
            if (!found.isEmpty()) {
                throw duplicate(rows, found.getFirst());
            }
        }
    }

    private List<ShardId> elsewhere(RowImage row, @Nullable ShardId home) {
        List<ShardId> shards = new ArrayList<>(search.shardsFor(row, columns));
        shards.remove(home);
        return shards;
    }

    private void requireNoneInFlight(List<RowImage> rows) {
        if (target.holdsId(key)
                && target.autoColumn() instanceof Column id
                && scope.ids()
                        .hasAny(
                                target.table(),
                                rows.stream().map(row -> row.literal(id)).collect(Collectors.toSet()))) {
            throw new SqlError(
                    ErrorCode.DEADLOCK, "Another session has just been given this id; try restarting transaction");
        }
    }

    private SqlError duplicate(List<RowImage> rows, RowImage stored) {
        RowImage row = rows.stream()
                .filter(written -> written.equalityKey(columns).equals(stored.equalityKey(columns)))
                .findFirst()
                .orElse(rows.getFirst());
        String values = IntStream.range(0, columns.size())
                .mapToObj(i -> KeyConditions.prefix(
                        row.quote(columns.subList(i, i + 1)), key.parts().get(i).prefix()))
                .collect(joining("-"));
        return duplicate(target, key.name(), values);
    }

    static SqlError duplicate(WrittenTable target, String keyName, String values) {
        String name =
                target.catalog().server() == ServerKind.MYSQL ? target.table().name() + "." + keyName : keyName;
        return new SqlError(ErrorCode.DUPLICATE_KEY, "Duplicate entry '%s' for key '%s'".formatted(values, name));
    }
}
