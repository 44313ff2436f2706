package org.shardscope.app.connections.profile;

import java.nio.file.Path;
import java.util.Optional;

/** A path as it is typed in a form, where {@code ~/} stands for the home folder. */
public final class TypedPath {
    private TypedPath() {}

    public static Optional<Path> of(String text) {
        if (text.isEmpty()) {
            return Optional.empty();
        }
        Path path = text.startsWith("~/") ? Path.of(System.getProperty("user.home"), text.substring(2)) : Path.of(text);
        if (!path.isAbsolute()) {
            throw new IllegalArgumentException("Give the whole path of '" + text + "'.");
        }
        return Optional.of(path);
    }
}
