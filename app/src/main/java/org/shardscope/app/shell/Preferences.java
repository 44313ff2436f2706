package org.shardscope.app.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** What the window remembers between runs. A file that cannot be read or written costs only that. */
final class Preferences {
    static final String FILE = "window.properties";

    private static final System.Logger LOG = System.getLogger(Preferences.class.getName());
    private static final String FORMAT_VERSION = "1";

    private final Properties values = new Properties();
    private final Path file;

    Preferences(Path file) {
        this.file = file.toAbsolutePath();
        try (InputStream in = Files.newInputStream(file)) {
            values.load(in);
        } catch (IOException | IllegalArgumentException e) {
            LOG.log(Level.DEBUG, "No preferences were read", e);
        }
    }

    /** Empty until the user has chosen a theme. */
    Optional<Boolean> dark() {
        return Optional.ofNullable(values.getProperty("theme")).map("dark"::equals);
    }

    void setDark(boolean dark) {
        values.setProperty("theme", dark ? "dark" : "light");
    }

    synchronized void save() {
        values.setProperty("version", FORMAT_VERSION);
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            try (OutputStream out = Files.newOutputStream(file)) {
                values.store(out, "Shardscope's window");
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "The preferences were not saved", e);
        }
    }
}
