package org.shardscope.app.workbench.store;

import org.jspecify.annotations.Nullable;

/**
 * An open tab, as it is kept between runs of the app.
 *
 * @param position orders the tabs
 * @param table what it browses, if it has no editor
 */
public record SavedTab(
        String id,
        long position,
        String title,
        String target,
        String text,
        @Nullable SqlFile file,
        @Nullable BrowsedTable table) {
    SavedTab with(String otherText, @Nullable SqlFile otherFile) {
        return new SavedTab(id, position, title, target, otherText, otherFile, table);
    }
}
