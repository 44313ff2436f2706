package org.shardscope.client.topology;

import com.google.common.base.Enums;
import io.vitess.proto.Topodata;
import java.util.Locale;
import java.util.Optional;

/** A tablet's role. {@link #UNKNOWN} also stands for roles that a later Vitess adds. */
public enum TabletType {
    UNKNOWN,
    PRIMARY,
    REPLICA,
    RDONLY,
    SPARE,
    EXPERIMENTAL,
    BACKUP,
    RESTORE,
    DRAINED;

    public static TabletType of(Topodata.TabletType type) {
        return named(type.name());
    }

    public static TabletType named(String name) {
        return Enums.getIfPresent(TabletType.class, name).or(UNKNOWN);
    }

    /** Reads a name in any case, or one of the aliases {@code master} and {@code batch}. */
    public static Optional<TabletType> parse(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "MASTER" -> Optional.of(PRIMARY);
            case "BATCH" -> Optional.of(RDONLY);
            default -> Optional.of(named(upper)).filter(type -> type != UNKNOWN);
        };
    }

    /** As targets and routing rules spell it. */
    public String lowerCase() {
        return name().toLowerCase(Locale.ROOT);
    }
}
