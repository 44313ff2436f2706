package org.shardscope.app.workbench.store;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An open tab, as it is kept between runs of the app.
 *
 * @param position orders the tabs
 */
public record Draft(
        String id,
        long position,
        String title,
        String target,
        String text,
        @Nullable SqlFile file) {
    public Draft {
        Stream.of(id, title, target, text).forEach(Objects::requireNonNull);
    }

    Draft with(String otherText, @Nullable SqlFile otherFile) {
        return new Draft(id, position, title, target, otherText, otherFile);
    }
}
