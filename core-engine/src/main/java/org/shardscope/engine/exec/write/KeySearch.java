package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.ForeignKeyLink;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.RowStream;

/**
 * Finds the rows of a table that have given values in an index, on whichever shards may hold them.
 *
 * <p>A search that a transaction makes in vain locks a gap, and would hold up other sessions' unrelated rows. So it first
 * peeks from outside the transaction, and goes in only where there is a row, committed or not.
 */
final class KeySearch {
    /** What to ask of one shard. */
    record Visit(ShardId shard, String where) {}

    /** Asks that the batch be undone, since the session whose lock is in the way may be waiting for one of its rows. */
    static final class Contended extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final transient Runnable wait;

        private Contended(Runnable wait) {
            super(null, null, false, false);
            this.wait = wait;
        }

        void await() {
            wait.run();
        }
    }

    private final WrittenTable table;
    private final List<TableKey.Part> parts;
    private final List<Column> columns;
    private final ShardSession session;
    private final List<Integer> shardingParts;
    private final @Nullable VindexRouter router;

    /** Keeps a server from scanning a small table, which would lock all of it. */
    private @Nullable String index;

    KeySearch(WrittenTable table, TableKey key, ShardSession session) {
        this(table, key, key.name(), session);
    }

    KeySearch(WrittenTable table, List<String> names, ShardSession session) {
        this(
                table,
                new TableKey(
                        "",
                        TableKey.Kind.INDEX,
                        names.stream().map(TableKey.Part::of).toList()),
                table.indexesOn(names).stream().map(TableKey::name).findFirst().orElse(null),
                session);
    }

    private KeySearch(WrittenTable table, TableKey key, @Nullable String index, ShardSession session) {
        this.table = table;
        this.parts = key.parts();
        this.columns = table.valuesOf(key);
        this.index = index;
        this.session = session;
        this.shardingParts = ForeignKeyLink.shardingParts(
                table.table(),
                parts.stream()
                        .map(part -> part.prefix() == 0 ? part.column() : "")
                        .toList());
        this.router = shardingParts.contains(-1)
                ? null
                : new VindexRouter(table.table(), table.table().primaryVindex());
    }

    List<Column> columns() {
        return columns;
    }

    /** The shards that may hold the values which a row has in the {@code given} columns. Any copy is the first. */
    List<ShardId> shardsFor(RowImage row, List<Column> given) {
        if (router == null) {
            List<ShardId> all = table.table().shards();
            return table.sharded() ? all : all.subList(0, 1);
        }
        return router.equalTo(
                row.searchLiterals(shardingParts.stream().map(given::get).toList()));
    }

    /** A NULL equals nothing, so a row that has one is sought nowhere. */
    List<Visit> visits(List<RowImage> rows, List<Column> given, Function<RowImage, List<ShardId>> shardsOf) {
        List<Visit> visits = new ArrayList<>();
        RowPlacement.group(rows.stream().filter(row -> !row.hasNull(given)).toList(), shardsOf)
                .forEach((shard, local) -> Batches.of(local)
                        .forEach(batch ->
                                visits.add(new Visit(shard, KeyConditions.equalIn(parts, columns, batch, given)))));
        return visits;
    }

    /** Locks and reads the {@code wanted} columns of the rows that have any of these rows' values. */
    List<RowImage> lockAll(List<RowImage> rows, List<Column> given, List<Column> wanted) {
        List<RowImage> found = new ArrayList<>();
        for (Visit visit : visits(rows, given, row -> shardsFor(row, given))) {
            if (mayFind(visit)) {
                found.addAll(read(visit, wanted, "for update"));
            }
        }
        return found;
    }

    /** False if no row matches, whichever way the open transactions end. */
    boolean mayFind(Visit visit) {
        List<RowImage> seen = peek(visit);
        return seen == null || !seen.isEmpty();
    }

    /** A committed row that matches, or none. Null if that depends on an open transaction, which may be this one. */
    @Nullable
    List<RowImage> peek(Visit visit) {
        return ask(visit, columns, "limit 1 " + sharedAtOnce(), session::peek);
    }

    /** Reads the key's values, and keeps other sessions from changing them. */
    List<RowImage> share(Visit visit, boolean mayYield) {
        try {
            return read(visit, columns, mayYield ? sharedAtOnce() : "lock in share mode");
        } catch (SqlError e) {
            throw mayYield && e.isLockRefused() ? new Contended(() -> share(visit, false)) : e;
        }
    }

    private String sharedAtOnce() {
        return table.catalog().server() == ServerKind.MYSQL ? "for share nowait" : "lock in share mode nowait";
    }

    private List<RowImage> read(Visit visit, List<Column> wanted, String lock) {
        return requireNonNull(
                ask(visit, wanted, lock, query -> session.read(List.of(query)).getFirst()));
    }

    private @Nullable List<RowImage> ask(
            Visit visit, List<Column> wanted, String end, Function<ShardQuery, @Nullable RowStream> shard) {
        String sql = "select %s from %s%s where %s %s"
                .formatted(
                        RowImage.selectList(wanted),
                        Printer.identifier(table.table().name()),
                        index == null ? "" : " force index (" + Printer.identifier(index) + ")",
                        visit.where(),
                        end);
        try {
            RowStream rows = shard.apply(new ShardQuery(visit.shard(), sql, Locking.ALL));
            return rows == null ? null : RowImage.readAll(rows, wanted, table);
        } catch (SqlError e) {
            if (index == null || !e.is(ErrorCode.NO_SUCH_KEY)) {
                throw e;
            }
            // An invisible index cannot be named.
            index = null;
            return ask(visit, wanted, end, shard);
        }
    }
}
