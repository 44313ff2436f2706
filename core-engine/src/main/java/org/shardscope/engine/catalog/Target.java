package org.shardscope.engine.catalog;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** What a client names as its database: {@code ks}, {@code ks:-80@replica}, {@code ks[40-80]}, {@code @rdonly}. */
public record Target(@Nullable String keyspace, @Nullable Destination destination, TabletType tabletType) {
    public static final Target NONE = new Target(null, null, TabletType.PRIMARY);

    /** Shards that the client chose itself, so that statements go to them unplanned. */
    public sealed interface Destination {
        record Shard(String name) implements Destination {}

        record Range(KeyRange range) implements Destination {}

        record Id(KeyspaceId id) implements Destination {}
    }

    /** Fails with error 1049 if the text is malformed. Whether the keyspace exists is not checked. */
    public static Target parse(String text) {
        int at = text.lastIndexOf('@');
        TabletType type = at < 0
                ? TabletType.PRIMARY
                : TabletType.parse(text.substring(at + 1))
                        .orElseThrow(() -> malformed(text, "the tablet type is not primary, replica or rdonly"));
        String place = at < 0 ? text : text.substring(0, at);
        int separator = Math.max(place.lastIndexOf(':'), place.lastIndexOf('/'));
        int bracket = place.indexOf('[');
        if (separator < 0 && bracket < 0) {
            return new Target(place.isEmpty() ? null : place, null, type);
        }
        if (separator >= 0) {
            String shard = place.substring(separator + 1);
            String name = shard.contains("-") ? shard.toLowerCase(Locale.ROOT) : shard;
            return new Target(place.substring(0, separator), new Destination.Shard(name), type);
        }
        if (!place.endsWith("]")) {
            throw malformed(text, "the closing ] is missing");
        }
        String inside = place.substring(bracket + 1, place.length() - 1);
        try {
            Destination destination = inside.contains("-")
                    ? new Destination.Range(KeyRange.parse(inside))
                    : new Destination.Id(KeyspaceId.parse(inside));
            return new Target(place.substring(0, bracket), destination, type);
        } catch (IllegalArgumentException e) {
            throw malformed(text, String.valueOf(e.getMessage()));
        }
    }

    private static SqlError malformed(String text, String reason) {
        return new SqlError(ErrorCode.UNKNOWN_DATABASE, "Unknown database '%s': %s".formatted(text, reason));
    }

    @Override
    public String toString() {
        String shards =
                switch (destination) {
                    case null -> "";
                    case Destination.Shard(String name) -> ":" + name;
                    case Destination.Range(KeyRange range) -> "[" + range + "]";
                    case Destination.Id(KeyspaceId id) -> "[" + id + "]";
                };
        return Objects.requireNonNullElse(keyspace, "")
                + shards
                + (tabletType == TabletType.PRIMARY ? "" : "@" + tabletType.lowerCase());
    }
}
