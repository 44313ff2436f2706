package org.shardscope.client.admin.routing;

import java.util.List;
import org.shardscope.client.topology.TabletType;

/** A table for which these shards' tablets of one type refuse queries. A switch leaves one on the side without traffic. */
public record DeniedTable(RoutedName name, TabletType type, List<String> shards) {}
