import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes other platforms' native libraries out of jars. Each library spells the platform in its own way. */
final class Natives {
    private static final Pattern LIBRARY = Pattern.compile(".*\\.(so|dll|dylib|jnilib|a)(_\\w+)?");

    private final Pattern own;

    Natives(String system, String processor) {
        String arch = processor.equals("aarch64") ? "aarch_?64|arm64" : "x86[_-]64|amd64";
        String pattern;
        if (system.startsWith("Mac")) {
            pattern = "(osx|darwin|mac)[/_-](" + arch + "|universal)|osxkeychain";
        } else if (system.startsWith("Windows")) {
            pattern = "(windows|win32|win)[/_-](" + arch + ")";
        } else {
            // Netty's epoll transport names no system, and the app does not use it.
            pattern = "linux[/_-](" + arch + ")";
        }
        own = Pattern.compile("(?<![a-z])(" + pattern + ")");
    }

    void removeForeign(Path jar) throws IOException {
        // Maven has already chosen JavaFX's jars by platform.
        if (jar.getFileName().toString().startsWith("javafx-")) {
            return;
        }
        try (FileSystem content = FileSystems.newFileSystem(jar)) {
            List<Path> foreign;
            try (Stream<Path> files = Files.walk(content.getPath("/"))) {
                foreign = files.filter(Files::isRegularFile)
                        .filter(this::isForeign)
                        .toList();
            }
            for (Path library : foreign) {
                Files.delete(library);
            }
        }
    }

    private boolean isForeign(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return LIBRARY.matcher(name).matches() && !own.matcher(name).find();
    }
}
