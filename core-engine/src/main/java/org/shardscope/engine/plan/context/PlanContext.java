package org.shardscope.engine.plan.context;

import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.sql.Dialect;

/**
 * All that a plan depends on, besides its statement.
 *
 * @param keyspace the session's database, if it has one
 * @param describer null when planning offline
 */
public record PlanContext(
        Catalog catalog,
        @Nullable String keyspace,
        TabletType tabletType,
        Dialect dialect,
        @Nullable Describer describer,
        PlannerKind planner,
        Store store,
        ColumnCatalog columns) {

    public static PlanContext offline(Catalog catalog, @Nullable String keyspace) {
        Dialect dialect = catalog.server() == ServerKind.MARIADB ? Dialect.MARIADB : Dialect.MYSQL;
        return new PlanContext(
                catalog, keyspace, TabletType.PRIMARY, dialect, null, PlannerKind.GEN4, Store.ROW, ColumnCatalog.EMPTY);
    }

    public PlanContext withPlanner(PlannerKind chosen) {
        return new PlanContext(catalog, keyspace, tabletType, dialect, describer, chosen, store, columns);
    }

    public PlanContext withDescriber(@Nullable Describer other) {
        return new PlanContext(catalog, keyspace, tabletType, dialect, other, planner, store, columns);
    }

    public Collations collations() {
        return Collations.of(catalog.server());
    }
}
