package org.shardscope.engine.catalog;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A tablet's role, with Vitess's names. */
public enum TabletType {
    PRIMARY,
    REPLICA,
    RDONLY,
    SPARE,
    EXPERIMENTAL,
    BACKUP,
    RESTORE,
    DRAINED;

    /** Reads a name in any case, or one of the aliases {@code master} and {@code batch}. */
    public static Optional<TabletType> parse(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "MASTER" -> Optional.of(PRIMARY);
            case "BATCH" -> Optional.of(RDONLY);
            default ->
                Stream.of(values()).filter(type -> type.name().equals(upper)).findFirst();
        };
    }

    /** As targets and routing rules spell it. */
    public String lowerCase() {
        return name().toLowerCase(Locale.ROOT);
    }
}
