package org.shardscope.app.schema;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.schema.vschema.VSchemaPane;

/** A keyspace's VSchema, its schema changes, and the drift between its shards. */
public final class SchemaScreen extends AdminScreen {
    public SchemaScreen(ScreenContext context) {
        super(new AdminWorkspace(context), "Schema", "How tables are defined and spread over the shards", tabs());
    }

    private static Map<String, Function<AdminWorkspace, AdminPane>> tabs() {
        Map<String, Function<AdminWorkspace, AdminPane>> tabs = new LinkedHashMap<>();
        tabs.put("VSchema", VSchemaPane::new);
        tabs.put("Schema changes", MigrationsPane::new);
        tabs.put("Drift", DriftPane::new);
        return tabs;
    }
}
