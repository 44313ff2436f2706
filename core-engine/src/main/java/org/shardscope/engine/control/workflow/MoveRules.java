package org.shardscope.engine.control.workflow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.ViewSchema;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.value.SqlError;
import vtctldata.Vtctldata.MoveTablesCreateRequest;

/** Refuses a MoveTables after which a table, or something that uses it, would no longer work. */
record MoveRules(Catalog catalog, Keyspace source, Keyspace target, Set<String> tables) {
    /** The tables that a request names. Its "all tables" are those that hold an application's rows. */
    static List<Table> chosen(Keyspace source, MoveTablesCreateRequest request) {
        if (request.getAllTables() == !request.getIncludeTablesList().isEmpty()) {
            throw new IllegalArgumentException("give either all_tables or include_tables");
        }
        Set<String> known = requireNonNull(source.schema()).tables().keySet();
        for (String name : Iterables.concat(request.getIncludeTablesList(), request.getExcludeTablesList())) {
            if (!known.contains(name) || source.findTable(name) == null) {
                throw new EngineException("%s has no table '%s'.".formatted(source, name));
            }
        }
        List<Table> tables = new TreeSet<>(request.getAllTables() ? known : request.getIncludeTablesList())
                .stream()
                        .filter(name -> !request.getExcludeTablesList().contains(name))
                        .flatMap(name -> Stream.ofNullable(source.findTable(name)))
                        .filter(table -> !request.getAllTables() || table.kind() != Table.Kind.SEQUENCE)
                        .toList();
        if (tables.isEmpty()) {
            throw new EngineException("No table of %s is left to move.".formatted(source));
        }
        return tables;
    }

    void check() {
        for (String name : tables) {
            Table from = requireNonNull(source.findTable(name));
            Table to = target.findTable(name);
            if (to == null) {
                throw new EngineException(
                        "The VSchema of %s has no table %s. Give it one, with a vindex.".formatted(target, name));
            }
            if (!catalog.findTable(source.name(), name, TabletType.PRIMARY).equals(from)) {
                throw refusal(name, "a routing rule sends elsewhere");
            }
            if (!from.ownedVindexes().isEmpty() || !to.ownedVindexes().isEmpty()) {
                throw refusal(name, "owns a lookup vindex. Remove the vindex, and create it again after the move");
            }
            if (catalog.copiesOf(from).size() > 1 || to.rule().source() != null) {
                throw refusal(name, "is a reference table with copies in other keyspaces");
            }
        }
        catalog.keyspaces().forEach(this::checkUsers);
        Schema schema = requireNonNull(source.schema());
        schema.tables()
                .values()
                .forEach(table -> table.foreignKeys().forEach(key -> checkForeignKey(table.name(), key)));
        for (ViewSchema view : schema.views().values()) {
            tables.stream()
                    .filter(name -> view.selectSql().contains("`" + name + "`"))
                    .forEach(name -> {
                        throw refusal(name, "the view %s uses".formatted(view.name()));
                    });
        }
    }

    private void checkUsers(Keyspace keyspace) {
        Stream<String> lookups = keyspace.vschema().vindexes().values().stream()
                .flatMap(vindex -> vindex instanceof LookupVindex lookup ? Stream.of(lookup.table()) : Stream.empty());
        Stream<String> sequences = keyspace.vschema().tables().values().stream()
                .flatMap(rule -> Stream.ofNullable(rule.autoIncrement()))
                .map(TableRule.AutoIncrement::sequence);
        Stream.concat(lookups, sequences).map(used -> used.replace("`", "")).forEach(used -> {
            String name = used.startsWith(source + ".") ? used.substring(used.indexOf('.') + 1) : used;
            if (tables.contains(name)) {
                throw refusal(name, "the VSchema of %s uses as a sequence or a lookup table".formatted(keyspace));
            }
        });
    }

    private void checkForeignKey(String child, ForeignKey key) {
        boolean moves = tables.contains(child);
        if (moves != tables.contains(key.parentTable())) {
            throw refusal(
                    moves ? child : key.parentTable(),
                    "has the foreign key %s with %s. Move both"
                            .formatted(key.name(), moves ? key.parentTable() : child));
        }
    }

    private static SqlError refusal(String table, String which) {
        return SqlError.unsupported("moving the table %s, which %s".formatted(table, which));
    }
}
