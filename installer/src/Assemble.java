import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Prepares what jpackage packs. Its argument is the work folder, with the jars in {@code app}. */
final class Assemble {
    private Assemble() {}

    public static void main(String[] arguments) throws IOException {
        Path work = Path.of(arguments[0]);
        List<Path> jars;
        try (Stream<Path> files = Files.list(work.resolve("app"))) {
            jars = files.sorted().toList();
        }
        Natives natives = new Natives(System.getProperty("os.name"), System.getProperty("os.arch"));
        for (Path jar : jars) {
            natives.removeForeign(jar);
        }
        new Licenses(Path.of("installer/licenses"), work.resolve("app/licenses")).collect(jars);
        byte[] icon = Files.readAllBytes(Path.of("assets/icons/shardscope.png"));
        Files.write(work.resolve("shardscope.ico"), Icons.ico(icon));
        Files.write(work.resolve("shardscope.icns"), Icons.icns(icon));
    }
}
