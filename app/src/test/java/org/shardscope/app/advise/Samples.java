package org.shardscope.app.advise;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Objects;

/** Schemas, and what MariaDB 10.11, MySQL 8.4 and vtgate 23 logged when statements were run on them. */
public final class Samples {
    private Samples() {}

    public static Path file(String name) {
        try {
            return Path.of(Objects.requireNonNull(Samples.class.getResource(name), name)
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
