package org.shardscope.engine.control.topology;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.gateway.schema.TableHomes;
import vschema.Vschema;

/**
 * Stores {@link TableHomes}. A stand-in is noted when it is made, because the old table of a move looks just like one,
 * and dropping that must not reach the live rows.
 */
public final class TablePlaces {
    private static final String STAND_IN = "stand-in/";
    private static final String PINS_NEW = "pins-new-tables/";
    private static final Vschema.Table PINNED =
            Vschema.Table.newBuilder().setPinned("00").build();

    private TablePlaces() {}

    /** Notes the stand-ins that a seed's load has made. */
    static void note(Seed seed, Catalog loaded, TopologyChange change) {
        Set<String> tables =
                loaded.findKeyspace(seed.keyspace()) instanceof Keyspace home && home.schema() instanceof Schema schema
                        ? schema.tables().keySet()
                        : Set.of();
        seed.vschemas().routingRules().targets().forEach((from, to) -> {
            String prefix = seed.keyspace() + ".";
            if (from.startsWith(prefix) && tables.contains(from.substring(prefix.length()))) {
                change.note(STAND_IN + from, to);
            }
        });
        if (seed.complete()) {
            change.note(PINS_NEW + seed.keyspace(), "");
        }
    }

    /** A stand-in is one only until its rule changes, as when its table moves. */
    static void forgetChanged(Map<String, String> notes, RoutingRules rules) {
        notes.entrySet()
                .removeIf(note -> note.getKey().startsWith(STAND_IN)
                        && !note.getValue()
                                .equals(rules.targets().get(note.getKey().substring(STAND_IN.length()))));
    }

    static TableHomes of(LocalTopology topology, String keyspace) {
        VSchema vschema = topology.catalog().keyspace(keyspace).vschema();
        Map<String, String> homes = new HashMap<>();
        String prefix = STAND_IN + keyspace + ".";
        topology.notes().forEach((key, target) -> {
            if (key.startsWith(prefix) && vschema.sharded()) {
                String table = key.substring(prefix.length());
                if (target.endsWith("." + table) && !vschema.tables().containsKey(table)) {
                    homes.put(table, target.substring(0, target.indexOf('.')));
                }
            }
        });
        homes.values().removeIf(home -> topology.catalog().findKeyspace(home) == null);
        boolean pinsNew = vschema.sharded() && topology.notes().containsKey(PINS_NEW + keyspace);
        vschema.toProto().getTablesMap().forEach((table, entry) -> {
            if (pinsNew && entry.equals(PINNED)) {
                homes.put(table, keyspace);
            }
        });
        return new TableHomes(keyspace, homes, pinsNew);
    }

    static void place(LocalTopology topology, String keyspace, Map<String, String> homes) {
        topology.change(change -> {
            Catalog catalog = topology.catalog();
            Vschema.Keyspace.Builder vschema = catalog.keyspace(keyspace).vschema().toProto().toBuilder();
            Map<String, String> rules =
                    new LinkedHashMap<>(catalog.routingRules().targets());
            homes.forEach((table, home) -> {
                String name = keyspace + "." + table;
                rules.remove(table, rules.remove(name));
                vschema.removeTables(table);
                if (home.equals(keyspace)) {
                    vschema.putTables(table, PINNED);
                } else if (!home.equals(TableHomes.NOWHERE)) {
                    rules.put(name, home + "." + table);
                    change.note(STAND_IN + name, home + "." + table);
                }
            });
            change.vschema(keyspace, VSchema.of(vschema.build())).routingRules(new RoutingRules(rules));
        });
    }

    /** A cluster's VSchema without the tables that it has pinned by itself since it was {@code given}. */
    public static VSchema withoutNewPins(VSchema stored, VSchema given) {
        Vschema.Keyspace.Builder vschema = stored.toProto().toBuilder();
        stored.toProto().getTablesMap().forEach((table, entry) -> {
            if (entry.equals(PINNED) && !given.tables().containsKey(table)) {
                vschema.removeTables(table);
            }
        });
        return VSchema.of(vschema.build());
    }
}
