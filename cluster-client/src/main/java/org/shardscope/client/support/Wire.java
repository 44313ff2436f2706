package org.shardscope.client.support;

import com.google.common.collect.Maps;
import io.vitess.proto.Topodata;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import vttime.Vttime;

/** Between vtctld's messages and plain values. */
public final class Wire {
    /** For a call that changes a cluster: giving up early would abort it half-way. */
    public static final Duration CHANGE_DEADLINE = Duration.ofMinutes(10);

    /** For a call whose time grows with the data, such as a backup or a direct ALTER. */
    public static final Duration BULK_DEADLINE = Duration.ofDays(3);

    private Wire() {}

    public static Topodata.TabletAlias alias(String alias) {
        int dash = alias.lastIndexOf('-');
        return Topodata.TabletAlias.newBuilder()
                .setCell(alias.substring(0, dash))
                .setUid(Integer.parseUnsignedInt(alias.substring(dash + 1)))
                .build();
    }

    public static String alias(Topodata.TabletAlias alias) {
        return String.format(Locale.ROOT, "%s-%010d", alias.getCell(), Integer.toUnsignedLong(alias.getUid()));
    }

    /** Empty for a time that is not set. */
    public static Optional<Instant> instant(Vttime.Time time) {
        return time.getSeconds() > 0
                ? Optional.of(Instant.ofEpochSecond(time.getSeconds(), time.getNanoseconds()))
                : Optional.empty();
    }

    public static Vttime.Duration duration(Duration duration) {
        return Vttime.Duration.newBuilder().setSeconds(duration.toSeconds()).build();
    }

    /** The cause in an error's text, without what each hop has put before it. */
    public static String innermost(String error) {
        return error.replaceFirst("(?s).*(rpc error: code = \\w+ desc = |^vtctld at \\S+ answered: )", "")
                .strip();
    }

    /** Why each subject has no answer, without the wrapping of the calls on the way. */
    public static <K> Map<K, String> reasons(FanOut<K, ?> replies) {
        return Maps.transformValues(replies.failures(), failure -> innermost(String.valueOf(failure.getMessage())));
    }
}
