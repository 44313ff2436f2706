package org.shardscope.engine.tablet;

import java.nio.file.Path;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.tablet.server.ServerFolder;

/** What a tablet is, and where its files are. */
public record TabletSpec(TabletAlias alias, ShardId shard, TabletType type, Path folder) {
    public boolean isPrimary() {
        return type == TabletType.PRIMARY;
    }

    public TabletSpec withType(TabletType changed) {
        return new TabletSpec(alias, shard, changed, folder);
    }

    /** Whether a server has ever been set up in the folder. */
    public boolean hasData() {
        return new ServerFolder(folder).hasData();
    }

    int preferredHttpPort() {
        return 15000 + alias.uid();
    }

    public int preferredMysqlPort() {
        return 17000 + alias.uid();
    }
}
