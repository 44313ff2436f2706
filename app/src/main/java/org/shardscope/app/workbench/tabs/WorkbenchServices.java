package org.shardscope.app.workbench.tabs;

import java.util.function.Consumer;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.parameters.ParameterValues;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.store.BrowsedTable;

/** What the tabs of one connection share. {@code browse} opens a table in a new tab. */
public record WorkbenchServices(
        ScreenContext context,
        SchemaCatalog schema,
        Runner.Surroundings surroundings,
        ParameterValues parameters,
        SqlOpener opener,
        Consumer<BrowsedTable> browse) {}
