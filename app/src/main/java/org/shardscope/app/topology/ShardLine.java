package org.shardscope.app.topology;

import io.vitess.proto.Topodata;
import java.util.Comparator;
import java.util.List;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** What the map shows of one shard. */
record ShardLine(String name, boolean serving, Status status, List<Chip> tablets) {
    record Chip(String alias, String cell, String text, boolean primary, Status health) {}

    static ShardLine of(ShardStatus shard) {
        return new ShardLine(
                shard.shard().name(),
                shard.shard().serving(),
                Health.of(shard),
                shard.tablets().stream()
                        .map(ShardLine::chip)
                        .sorted(Comparator.comparing(Chip::cell))
                        .toList());
    }

    private static Chip chip(TabletStatus status) {
        Tablet tablet = status.tablet();
        Topodata.TabletAlias alias = Wire.alias(tablet.alias());
        Status health = Health.of(status);
        String lag =
                status.lag().map(behind -> "  ·  lag " + Words.span(behind)).orElse("");
        String trouble = health.needsAttention() ? "  ·  " + health.text() : "";
        return new Chip(
                tablet.alias(),
                alias.getCell(),
                Integer.toUnsignedString(alias.getUid()) + " " + Health.role(tablet) + lag + trouble,
                tablet.type() == TabletType.PRIMARY,
                health);
    }

    boolean matches(String search) {
        return name.contains(search)
                || tablets.stream().anyMatch(chip -> chip.alias().contains(search));
    }
}
