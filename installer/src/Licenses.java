import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers an index of the bundled libraries, the licences' texts, and the notices that the jars carry. */
record Licenses(Path source, Path output) {
    private static final Pattern NOTICE = Pattern.compile("(?i)(?!.*\\.class).*(licen[cs]e|notice|copying).*");
    private static final Pattern OWN_JAR = Pattern.compile("(app|collations|core-engine|cluster-client)-\\d.*");

    /** Fails for a jar that the list does not name, so that none is shipped unexamined. */
    void collect(List<Path> jars) throws IOException {
        List<String[]> libraries = Files.readAllLines(source.resolve("libraries.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split("\\s*\\|\\s*", 3))
                .toList();
        StringBuilder index = new StringBuilder(Files.readString(source.resolve("preface.txt")));
        for (Path jar : jars) {
            String name = jar.getFileName().toString();
            if (!OWN_JAR.matcher(name).matches()) {
                String[] library = libraries.stream()
                        .filter(row -> Stream.of(row[0].split(" ", -1)).anyMatch(name::startsWith))
                        .findFirst()
                        .orElseThrow(() -> new IOException("Add " + name + " to " + source.resolve("libraries.txt")));
                index.append("%n%s%n    %s%n    %s%n".formatted(name, library[1], library[2]));
            }
            try (FileSystem content = FileSystems.newFileSystem(jar)) {
                copy(content.getPath("/"), NOTICE, output.resolve(name.replace(".jar", "")));
            }
        }
        copy(source.resolve("texts"), Pattern.compile(".*"), output);
        for (String own : List.of("LICENSE", "NOTICE")) {
            Files.copy(Path.of(own), output.resolve(own));
        }
        Files.writeString(output.resolve("README.txt"), index);
    }

    private static void copy(Path root, Pattern names, Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (names.matcher(file.getFileName().toString()).matches()) {
                    Path copy = folder.resolve(root.relativize(file).toString());
                    Files.createDirectories(copy.getParent());
                    Files.copy(file, copy);
                }
            }
        }
    }
}
