package org.shardscope.app.schema;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.schema.diagram.DiagramPane;
import org.shardscope.app.schema.vschema.VSchemaPane;

/** A keyspace's VSchema, its schema changes, the drift between its shards, its diff with another schema, and its diagram. */
public final class SchemaScreen extends AdminScreen {
    public SchemaScreen(ScreenContext context) {
        super(
                new AdminWorkspace(context),
                "Schema",
                context.connection().capabilities().sharded()
                        ? "How tables are defined and spread over the shards"
                        : "How tables are defined",
                tabs(context.connection().capabilities().sharded()));
    }

    private static Map<String, Function<AdminWorkspace, AdminPane>> tabs(boolean sharded) {
        Map<String, Function<AdminWorkspace, AdminPane>> tabs = new LinkedHashMap<>();
        if (sharded) {
            tabs.put("VSchema", VSchemaPane::new);
            tabs.put("Schema changes", MigrationsPane::new);
            tabs.put("Drift", DriftPane::new);
        }
        tabs.put("Diff", SchemaDiffPane::new);
        tabs.put("Diagram", DiagramPane::new);
        return tabs;
    }
}
