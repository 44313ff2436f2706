package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.gateway.session.show.TabletShows;
import org.shardscope.engine.gateway.session.show.ThrottlerShows;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.sql.Statement.Show;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import vschema.Vschema;

/** The SHOW statements about the cluster itself, in vtgate's shapes. */
final class VitessShows {
    private final SessionState session;
    private final Catalog catalog;

    VitessShows(SessionState session) {
        this.session = session;
        this.catalog = session.catalog();
    }

    /** Null if the statement is one for a server. */
    @Nullable
    RowStream answer(Show show) {
        return switch (show.kind()) {
            case "databases", "keyspaces", "vitess_keyspaces" ->
                list(show, catalog.keyspaces().stream().map(Keyspace::name), "Database");
            case "vitess_shards" ->
                list(
                        show,
                        catalog.keyspaces().stream()
                                .flatMap(keyspace -> keyspace.shards().stream())
                                .map(ShardId::toString),
                        "Shards");
            case "vitess_migrations" -> migrations(show);
            case "vitess_target" -> list(show, Stream.of(session.target.toString()), "Target");
            case "vschema tables" ->
                list(show, current().vschema().tables().keySet().stream().sorted(), "Tables");
            case "vitess_tablets" ->
                TabletShows.tablets(
                        tablets(show, tablet -> tablet.queries().address().host()));
            case "vitess_replication_status" ->
                TabletShows.replication(tablets(show, tablet -> tablet.shard().toString()));
            case "vitess_throttler status" ->
                ThrottlerShows.status(session.services.tablets, current().name());
            case "vitess_throttled_apps" ->
                ThrottlerShows.apps(session.services.tablets, current().name());
            case "vschema keyspaces" ->
                Results.table(
                        catalog.keyspaces().stream()
                                .map(keyspace -> Row.ofText(
                                        keyspace.name(), Boolean.toString(keyspace.sharded()), "unmanaged", "")),
                        "Keyspace",
                        "Sharded",
                        "Foreign Key",
                        "Comment");
            case "vschema vindexes" -> show.object() == null ? allVindexes() : vindexesOn(show.object());
            default -> {
                if (show.kind().startsWith("vitess_") || show.kind().startsWith("vschema")) {
                    throw SqlError.unsupported("SHOW " + show.kind().toUpperCase(Locale.ROOT));
                }
                yield null;
            }
        };
    }

    private RowStream list(Show show, Stream<String> values, String column) {
        return Results.table(values.filter(filter(show)).map(Row::ofText), column);
    }

    private Predicate<String> filter(Show show) {
        if (show.where() != null) {
            throw SqlError.unsupported("WHERE in SHOW " + show.kind().toUpperCase(Locale.ROOT) + ". Use LIKE");
        }
        String pattern = show.like();
        Collation exact =
                session.services.server().defaultCollation().characterSet().binaryCollation();
        return value -> pattern == null || exact.like(value, pattern);
    }

    private Stream<ServedTablet> tablets(Show show, Function<ServedTablet, String> matched) {
        Predicate<String> filter = filter(show);
        return session.services.tablets.all().stream().filter(tablet -> filter.test(matched.apply(tablet)));
    }

    private RowStream migrations(Show show) {
        String keyspace = catalog.keyspace(session.keyspaceOf(show.database())).name();
        ManagedChanges.Listing listing =
                session.services.schemaChanges.managed().list(keyspace, filter(show));
        return Results.table(listing.rows().stream(), listing.columns().toArray(String[]::new));
    }

    private RowStream allVindexes() {
        return Results.table(
                catalog.keyspaces().stream()
                        .flatMap(keyspace -> new TreeMap<>(
                                        keyspace.vschema().toProto().getVindexesMap())
                                .entrySet().stream()
                                        .map(entry -> vindex(keyspace.name(), entry.getKey(), entry.getValue()))),
                "Keyspace",
                "Name",
                "Type",
                "Params",
                "Owner");
    }

    private RowStream vindexesOn(TableName name) {
        Table table = catalog.findTable(name.schema(), name.name(), session.target.keyspace());
        Map<String, Vschema.Vindex> defined =
                table.keyspace().vschema().toProto().getVindexesMap();
        return Results.table(
                table.vindexes().stream()
                        .map(used -> vindex(
                                String.join(", ", used.columns()),
                                used.vindex().name(),
                                requireNonNull(defined.get(used.vindex().name())))),
                "Columns",
                "Name",
                "Type",
                "Params",
                "Owner");
    }

    private static Row vindex(String first, String name, Vschema.Vindex vindex) {
        String params = new TreeMap<>(vindex.getParamsMap())
                .entrySet().stream().map(Object::toString).collect(Collectors.joining("; "));
        return Row.ofText(first, name, vindex.getType(), params, vindex.getOwner());
    }

    private Keyspace current() {
        return catalog.keyspace(session.keyspaceOf(null));
    }
}
