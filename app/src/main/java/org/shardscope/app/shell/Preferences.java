package org.shardscope.app.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import javafx.geometry.Dimension2D;
import javafx.geometry.Point2D;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.ui.Dividers;
import org.shardscope.client.support.AtomicFile;

/** What the window remembers between runs. A file that cannot be read or written costs only that. */
final class Preferences implements Dividers.Memory {
    static final String FILE = "window.properties";

    private static final System.Logger LOG = System.getLogger(Preferences.class.getName());
    private static final String FORMAT_VERSION = "1";

    private final Properties values = new Properties();
    private final Path file;
    private final boolean newer;

    Preferences(Path file) {
        this.file = file.toAbsolutePath();
        try (Reader in = Files.newBufferedReader(file)) {
            values.load(in);
        } catch (IOException | IllegalArgumentException e) {
            LOG.log(Level.DEBUG, "No preferences were read", e);
        }
        newer = !values.getProperty("version", FORMAT_VERSION).equals(FORMAT_VERSION);
        if (newer) {
            values.clear();
        }
    }

    /** Empty until the user has chosen a theme. */
    Optional<Boolean> dark() {
        return Optional.ofNullable(values.getProperty("theme")).map("dark"::equals);
    }

    void setDark(boolean dark) {
        values.setProperty("theme", dark ? "dark" : "light");
    }

    /** The ids of the profiles that were open. At first that is the built-in local cluster. */
    List<String> open() {
        return Arrays.asList(
                values.getProperty("open", LocalProfile.BUILT_IN.id()).split(" ", -1));
    }

    String current() {
        return values.getProperty("current", "");
    }

    String screen() {
        return values.getProperty("screen", "");
    }

    void setPlace(List<String> open, String current, String screen) {
        values.setProperty("open", String.join(" ", open));
        values.setProperty("current", current);
        values.setProperty("screen", screen);
    }

    Optional<Dimension2D> size() {
        return Optional.ofNullable(values.getProperty("size"))
                .filter(size -> size.matches("\\d{3,5}x\\d{3,5}"))
                .map(size -> size.split("x", 2))
                .map(sides -> new Dimension2D(Integer.parseInt(sides[0]), Integer.parseInt(sides[1])));
    }

    boolean maximized() {
        return Boolean.parseBoolean(values.getProperty("maximized"));
    }

    /** A maximized window keeps the size that it will go back to. */
    void setSize(double width, double height, boolean maximized) {
        values.setProperty("maximized", Boolean.toString(maximized));
        if (!maximized) {
            values.setProperty("size", Math.round(width) + "x" + Math.round(height));
        }
    }

    /** The window's top left corner. */
    Optional<Point2D> corner() {
        return Optional.ofNullable(values.getProperty("corner"))
                .filter(corner -> corner.matches("-?\\d{1,5},-?\\d{1,5}"))
                .map(corner -> corner.split(",", 2))
                .map(place -> new Point2D(Integer.parseInt(place[0]), Integer.parseInt(place[1])));
    }

    void setCorner(double x, double y) {
        values.setProperty("corner", Math.round(x) + "," + Math.round(y));
    }

    @Override
    public Optional<Double> divider(String name) {
        return Optional.ofNullable(values.getProperty("divider." + name))
                .filter(percent -> percent.matches("\\d{1,2}"))
                .map(percent -> Integer.parseInt(percent) / 100.0);
    }

    @Override
    public void setDivider(String name, double position) {
        values.setProperty("divider." + name, Long.toString(Math.round(position * 100)));
    }

    synchronized void save() {
        if (newer) {
            return;
        }
        values.setProperty("version", FORMAT_VERSION);
        try {
            StringWriter text = new StringWriter();
            values.store(text, "Shardscope's window");
            Files.createDirectories(requireNonNull(file.getParent()));
            AtomicFile.writePrivate(file, text.toString());
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "The preferences were not saved", e);
        }
    }
}
