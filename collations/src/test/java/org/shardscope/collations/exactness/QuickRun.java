package org.shardscope.collations.exactness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.server.Sweep;

/** A few seconds' worth of questions on every collation, with answers short enough to record. */
public final class QuickRun {
    private static final String RECORDING_HEADER = "# format 1";
    private static final int STRINGS = 100;

    /** All of Latin, Greek and Cyrillic, a seventh of the other scripts, and a little of every plane. */
    private static final String WIDE_TEXT = IntStream.iterate(
                    0, Character::isValidCodePoint, code -> code + (code < 0x530 ? 1 : code < 0x10000 ? 7 : 997))
            .filter(code -> code < Character.MIN_SURROGATE || code > Character.MAX_SURROGATE)
            .mapToObj(Character::toString)
            .collect(Collectors.joining());

    private QuickRun() {}

    /** Records a server's answers. Takes the file to write, and a server as {@link Server#open} does. */
    public static void main(String[] args) throws Exception {
        try (Server server = Server.open(args[1]);
                PrintStream out =
                        new PrintStream(new GZIPOutputStream(Files.newOutputStream(Path.of(args[0]))), false, UTF_8)) {
            out.print(RECORDING_HEADER + "\tanswers of server " + server.version() + "\n");
            ofServer(server).forEach((question, answer) -> out.print(question + "\t" + answer + "\n"));
        }
    }

    static Map<String, String> ofRecording(InputStream in) throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(new GZIPInputStream(in), UTF_8))) {
            if (!lines.readLine().startsWith(RECORDING_HEADER + "\t")) {
                throw new IOException("the recording does not start with " + RECORDING_HEADER);
            }
            return lines.lines()
                    .map(line -> line.split("\t", 2))
                    .collect(Collectors.toMap(fields -> fields[0], fields -> fields[1]));
        }
    }

    static Map<String, String> ofLibrary(Collations collations) {
        Map<String, String> answers = new TreeMap<>(new OperandPairs(collations).ofLibrary());
        CharacterSet unicode = collations.characterSet("utf8mb4").orElseThrow();
        Map<CharacterSet, byte[]> texts = new HashMap<>();
        for (CharacterSet characterSet : collations.characterSets()) {
            byte[] text = unicode.convert(unicode.encode(WIDE_TEXT), characterSet);
            texts.put(characterSet, text);
            long back = Sweep.checksum(characterSet.convert(text, unicode));
            answers.put("conversion " + characterSet, Sweep.checksum(text) + " " + back);
        }
        for (Collation collation : collations.all()) {
            long weights = Sweep.checksum(collation.weightString(texts.get(collation.characterSet())));
            List<Answer> strings = Samples.of(collation, STRINGS).stream()
                    .map(sample -> Answer.ofLibrary(collation, sample))
                    .toList();
            put(answers, collation, weights, strings);
        }
        return answers;
    }

    static Map<String, String> ofServer(Server server) {
        Collations collations = Collations.of(server.kind());
        Map<String, String> answers = new TreeMap<>(new OperandPairs(collations).ofServer(server));
        String table = server.load("t TEXT CHARACTER SET utf8mb4", 1, _ -> Server.hex(WIDE_TEXT.getBytes(UTF_8)));
        for (CharacterSet characterSet : collations.characterSets()) {
            String sql =
                    "SELECT CRC32(CONVERT(t USING `%s`)), CRC32(CONVERT(CONVERT(t USING `%1$s`) USING utf8mb4)) FROM %s"
                            .formatted(characterSet, table);
            server.list(sql, row -> answers.put("conversion " + characterSet, row.getLong(1) + " " + row.getLong(2)));
        }
        for (Collation collation : collations.all()) {
            String sql = "SELECT CRC32(WEIGHT_STRING(CONVERT(t USING `%s`) COLLATE `%s`)) FROM %s"
                    .formatted(collation.characterSet(), collation, table);
            long weights = server.list(sql, row -> row.getLong(1)).getFirst();
            put(answers, collation, weights, Answer.ofServer(server, collation, Samples.of(collation, STRINGS)));
        }
        server.drop(table);
        return answers;
    }

    private static void put(Map<String, String> answers, Collation collation, long weights, List<Answer> strings) {
        answers.put(collation + " character weights", Long.toString(weights));
        answers.put(
                collation + " string weights",
                Long.toString(Sweep.checksum(
                        join(strings, answer -> answer.weights() + " ").getBytes(UTF_8))));
        answers.put(
                collation + " order",
                join(strings, answer -> List.of("<", "=", ">").get(answer.order() + 1)));
        answers.put(collation + " LIKE", join(strings, answer -> answer.like() ? "y" : "n"));
    }

    private static String join(List<Answer> answers, Function<Answer, String> show) {
        return answers.stream().map(show).collect(Collectors.joining());
    }
}
