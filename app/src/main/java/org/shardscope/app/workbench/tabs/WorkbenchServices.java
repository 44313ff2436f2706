package org.shardscope.app.workbench.tabs;

import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.schema.SchemaCatalog;

/** What the tabs of one connection share. */
public record WorkbenchServices(
        ScreenContext context, SchemaCatalog schema, Runner.Surroundings surroundings, SqlOpener opener) {}
