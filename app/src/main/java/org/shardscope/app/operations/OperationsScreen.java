package org.shardscope.app.operations;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.balance.BalanceScreen;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.operations.routing.RoutingPane;
import org.shardscope.app.operations.workflow.WorkflowsPane;

/** Workflows, routing, backups, stuck transactions and the audit log. */
public final class OperationsScreen extends AdminScreen {
    public OperationsScreen(ScreenContext context) {
        super(new AdminWorkspace(context), "Operations", "Long-running work on the cluster, and its record", tabs());
    }

    private static Map<String, Function<AdminWorkspace, AdminPane>> tabs() {
        Map<String, Function<AdminWorkspace, AdminPane>> tabs = new LinkedHashMap<>();
        tabs.put("Workflows", WorkflowsPane::new);
        tabs.put("Routing", RoutingPane::new);
        tabs.put("Balance", workspace -> new BalanceScreen(workspace.context()));
        tabs.put("Backups", BackupsPane::new);
        tabs.put("Stuck transactions", TransactionsPane::new);
        tabs.put("Audit log", AuditPane::new);
        return tabs;
    }
}
