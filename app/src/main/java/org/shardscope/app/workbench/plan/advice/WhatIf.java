package org.shardscope.app.workbench.plan.advice;

import java.util.Optional;
import java.util.function.Consumer;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.plan.Planner;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.value.SqlError;
import vschema.Vschema;

/** Plans a statement offline, as it is or with one change. A result is empty if it cannot be planned so. */
record WhatIf(PlannedTables shape, boolean asVitess) {
    Optional<PlanNode> unchanged() {
        return plan(shape.query(), shape.context().catalog());
    }

    /** With one more condition in the SELECT of that use. */
    Optional<PlanNode> withCondition(TableUse use, Expression condition) {
        Rewriter adding = new Rewriter() {
            @Override
            public Query query(Query query) {
                return query.equals(use.select())
                        ? use.select().withWhere(Expressions.and(use.select().where(), condition))
                        : super.query(query);
            }
        };
        return plan(adding.query(shape.query()), shape.context().catalog());
    }

    Optional<PlanNode> withVSchema(Keyspace keyspace, Consumer<Vschema.Keyspace.Builder> change) {
        Vschema.Keyspace.Builder message = keyspace.vschema().toProto().toBuilder();
        change.accept(message);
        try {
            Keyspace changed = new Keyspace(
                    keyspace.name(),
                    VSchema.of(message.build()),
                    keyspace.shards().stream().map(ShardId::name).toList(),
                    keyspace.schema());
            return plan(shape.query(), shape.context().catalog().with(changed));
        } catch (VSchemaException e) {
            return Optional.empty();
        }
    }

    /** The engine routes a value only where the column's type and collation make that safe. Vitess routes any. */
    private static Catalog untyped(Catalog catalog) {
        return new Catalog(
                catalog.server(),
                catalog.keyspaces().stream()
                        .map(keyspace -> keyspace.withSchema(null))
                        .toList(),
                catalog.routingRules());
    }

    private Optional<PlanNode> plan(Query query, Catalog catalog) {
        try {
            PlanContext context = PlanContext.offline(
                    asVitess ? untyped(catalog) : catalog, shape.context().keyspace());
            return Optional.of(
                    Plans.parse(Planner.plan(query, null, context).describe().toJson()));
        } catch (SqlError | ClusterException e) {
            return Optional.empty();
        }
    }
}
