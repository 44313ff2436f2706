package org.shardscope.engine.catalog;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** All that planning knows of a cluster, at one moment. */
public final class Catalog {
    private static final Set<String> SYSTEM_SCHEMAS =
            Set.of("information_schema", "performance_schema", "mysql", "sys");

    public record OwnedLookup(Table owner, ColumnVindex vindex) {}

    private final Supplier<List<OwnedLookup>> ownedLookups = Suppliers.memoize(this::findOwnedLookups);
    private final ServerKind server;
    private final Map<String, Keyspace> keyspaces = new TreeMap<>();
    private final RoutingRules routingRules;

    public Catalog(ServerKind server, Collection<Keyspace> keyspaces, RoutingRules routingRules) {
        this.server = server;
        this.routingRules = routingRules;
        keyspaces.forEach(keyspace -> this.keyspaces.put(keyspace.name(), keyspace));
    }

    /** Whether every server has a database of this name for its own use. */
    public static boolean isSystemSchema(String name) {
        return SYSTEM_SCHEMAS.contains(name.toLowerCase(Locale.ROOT));
    }

    /** A catalog where this keyspace is added, or replaces the one of its name. */
    public Catalog with(Keyspace keyspace) {
        List<Keyspace> all = new ArrayList<>(keyspaces.values());
        all.add(keyspace);
        return new Catalog(server, all, routingRules);
    }

    public ServerKind server() {
        return server;
    }

    public RoutingRules routingRules() {
        return routingRules;
    }

    /** Sorted by name. */
    public List<Keyspace> keyspaces() {
        return List.copyOf(keyspaces.values());
    }

    public @Nullable Keyspace findKeyspace(String name) {
        return keyspaces.get(name);
    }

    /** Fails with error 1049 if there is none. */
    public Keyspace keyspace(String name) {
        Keyspace keyspace = keyspaces.get(name);
        if (keyspace == null) {
            throw new SqlError(ErrorCode.UNKNOWN_DATABASE, "Unknown database '%s'".formatted(name));
        }
        return keyspace;
    }

    /** The keyspace whose view a name means, or null if it means no view. Ask this before {@link #findTable}. */
    public @Nullable Keyspace findViewKeyspace(
            @Nullable String qualifier, String name, @Nullable String defaultKeyspace) {
        String named = qualifier == null ? defaultKeyspace : qualifier;
        List<Keyspace> found = keyspaces.values().stream()
                .filter(keyspace -> named == null || keyspace.name().equals(named))
                .filter(keyspace -> keyspace.findView(name) != null)
                .toList();
        return found.size() == 1 ? found.getFirst() : null;
    }

    public Table findTable(@Nullable String qualifier, String name, @Nullable String defaultKeyspace) {
        return findTable(qualifier == null ? defaultKeyspace : qualifier, name, TabletType.PRIMARY);
    }

    /**
     * The table that a statement means, after routing rules. With no keyspace, the name is sought in all of them.
     *
     * @throws SqlError if there is no such table
     */
    public Table findTable(@Nullable String keyspace, String name, TabletType tabletType) {
        String target = routingRules.targetOf(keyspace, name, tabletType);
        if (target == null) {
            return keyspace == null ? globalTable(name) : tableOf(keyspace, name);
        }
        if (target.isEmpty()) {
            throw SqlError.general("The table '%s' is disabled by a routing rule".formatted(name));
        }
        int dot = target.indexOf('.');
        return tableOf(unquoted(target.substring(0, dot)), unquoted(target.substring(dot + 1)));
    }

    /** The table that the VSchema of {@code from} names as a sequence or lookup table, with or without a keyspace. */
    public Table resolve(String tableName, Keyspace from) {
        int dot = tableName.indexOf('.');
        String name = unquoted(tableName.substring(dot + 1));
        String keyspace = dot >= 0 ? unquoted(tableName.substring(0, dot)) : from.lists(name) ? from.name() : null;
        return findTable(keyspace == null && keyspaces.size() == 1 ? from.name() : keyspace, name, TabletType.PRIMARY);
    }

    /**
     * The table that has the rows of one that exists in a keyspace: itself, or where its routing rule leads if it only
     * stands in. Null if there is none.
     */
    public @Nullable Table findStored(Keyspace keyspace, String name) {
        Table table = keyspace.findTable(name);
        if (table == null && keyspace.lists(name) && routingRules.redirects(keyspace.name(), name)) {
            table = findResolved(keyspace.name() + "." + name, keyspace);
        }
        return table != null && table.schema() != null && table.name().equals(name) ? table : null;
    }

    /** The keyspaces that have a table: its own, and then any where it has a stand-in. */
    public Stream<Keyspace> keyspacesShowing(Table table) {
        return Stream.concat(
                Stream.of(table.keyspace()),
                keyspaces.values().stream()
                        .filter(other -> !other.name().equals(table.keyspace().name())
                                && table.equals(findStored(other, table.name()))));
    }

    /** The table that a reference table is a copy of, or the table itself if it has no source. */
    public Table sourceOf(Table table) {
        String source = table.rule().source();
        if (source == null) {
            return table;
        }
        int dot = source.indexOf('.');
        String name = unquoted(source.substring(dot + 1));
        return dot < 0 ? globalTable(name) : tableOf(unquoted(source.substring(0, dot)), name);
    }

    /** The source of a table, then each reference table that is a copy of that source. */
    public List<Table> copiesOf(Table table) {
        Table source = sourceOf(table);
        List<Table> copies = new ArrayList<>(List.of(source));
        for (Keyspace keyspace : keyspaces.values()) {
            keyspace.vschema().tables().forEach((name, rule) -> {
                if (rule.source() != null && unquoted(rule.source()).endsWith(source.name())) {
                    Table copy = tableOf(keyspace.name(), name);
                    if (!copy.equals(source) && sourceOf(copy).equals(source)) {
                        copies.add(copy);
                    }
                }
            });
        }
        return List.copyOf(copies);
    }

    /** The tables that exist and take their ids from a sequence. */
    public List<Table> tablesNumberedBy(Table sequence) {
        return existingTables()
                .filter(table -> table.autoIncrement() instanceof TableRule.AutoIncrement auto
                        && names(auto.sequence(), table, sequence))
                .toList();
    }

    /** The lookup vindexes that keep their entries in a table, of those owners that exist. */
    public List<OwnedLookup> lookupsIn(Table table) {
        return ownedLookups.get().stream()
                .filter(owned -> names(((LookupVindex) owned.vindex().vindex()).table(), owned.owner(), table))
                .toList();
    }

    private List<OwnedLookup> findOwnedLookups() {
        return existingTables()
                .flatMap(owner -> owner.ownedVindexes().stream().map(vindex -> new OwnedLookup(owner, vindex)))
                .toList();
    }

    private Stream<Table> existingTables() {
        return keyspaces.values().stream()
                .flatMap(keyspace ->
                        keyspace.vschema().tables().keySet().stream().map(name -> tableOf(keyspace.name(), name)))
                .filter(table -> table.schema() != null);
    }

    /** Whether a name in the VSchema of {@code user} means this table. */
    private boolean names(String name, Table user, Table table) {
        return name.contains(table.name()) && table.equals(findResolved(name, user.keyspace()));
    }

    /** As {@link #resolve}, but null where that fails. */
    public @Nullable Table findResolved(String tableName, Keyspace from) {
        try {
            return resolve(tableName, from);
        } catch (SqlError unknown) {
            return null;
        }
    }

    private Table tableOf(String keyspaceName, String name) {
        Keyspace keyspace = server == ServerKind.MYSQL ? keyspace(keyspaceName) : keyspaces.get(keyspaceName);
        Table table = keyspace == null ? null : keyspace.findTable(name);
        if (table != null) {
            return table;
        }
        if (keyspace != null && keyspace.lists(name)) {
            throw SqlError.general(VSchemaAlteration.howToName(keyspace, name));
        }
        throw new SqlError(ErrorCode.NO_SUCH_TABLE, "Table '%s.%s' doesn't exist".formatted(keyspaceName, name));
    }

    private Table globalTable(String name) {
        List<Keyspace> open = keyspaces.values().stream()
                .filter(keyspace -> !keyspace.vschema().requiresExplicitRouting())
                .toList();
        List<Keyspace> holders = keyspaces.size() == 1
                ? open
                : open.stream().filter(keyspace -> keyspace.lists(name)).toList();
        if (holders.size() > 1) {
            holders =
                    holders.stream().filter(keyspace -> !isCopy(keyspace, name)).toList();
            if (holders.size() != 1) {
                throw new SqlError(
                        ErrorCode.AMBIGUOUS_NAME, "Table '%s' is ambiguous: name its keyspace".formatted(name));
            }
        }
        if (holders.isEmpty()) {
            throw new SqlError(
                    ErrorCode.NO_DATABASE_SELECTED,
                    "No database selected, and no keyspace has a table '%s'".formatted(name));
        }
        return tableOf(holders.getFirst().name(), name);
    }

    private static boolean isCopy(Keyspace keyspace, String name) {
        TableRule rule = keyspace.vschema().tables().get(name);
        return rule != null && rule.source() != null;
    }

    private static String unquoted(String name) {
        return name.replace("`", "").strip();
    }
}
