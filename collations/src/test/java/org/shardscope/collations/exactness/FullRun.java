package org.shardscope.collations.exactness;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.exactness.Samples.Sample;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;

/** Checks the library against a live server, and exits with 1 if they differ anywhere. */
public final class FullRun {
    private static final int STRINGS = 10_000;
    private static final int CONVERSION_CHUNK = 1024;

    private FullRun() {}

    /** Takes a server as {@link Server#open} does, and optionally a regular expression for collations and for checks. */
    public static void main(String[] args) throws Exception {
        Pattern names = Pattern.compile(args.length > 1 ? args[1] : "");
        Pattern checks = Pattern.compile(args.length > 2 ? args[2] : "");
        Differences differences = new Differences();
        try (Server server = Server.open(args[0])) {
            System.out.println("Server " + server.version());
            Collations collations = Collations.of(server.kind());
            for (CharacterSet characterSet : collations.characterSets()) {
                List<Collation> chosen = collations.all().stream()
                        .filter(collation -> collation.characterSet().equals(characterSet))
                        .filter(collation -> names.matcher(collation.name()).find())
                        .toList();
                if (!chosen.isEmpty()) {
                    check(server, chosen, checks, differences);
                    System.out.println(characterSet + ": " + chosen.size() + " collations");
                    differences.takeExamples().forEach(System.out::println);
                }
            }
            if (checks.matcher("coercibility").find()) {
                Map<String, String> own = new OperandPairs(collations).ofLibrary();
                new OperandPairs(collations)
                        .ofServer(server)
                        .forEach((pair, answer) ->
                                differences.expect("coercibility", answer, own.get(pair), () -> pair));
                differences.count("operand pairs", own.size());
            }
        }
        differences.takeExamples().forEach(System.out::println);
        differences
                .counts()
                .forEach((subject, count) -> System.out.printf("%,15d differences in %s%n", count, subject));
        differences.checked().forEach((kind, count) -> System.out.printf("%,15d %s%n", count, kind));
        System.out.println(differences.counts().isEmpty() ? "No difference." : "The library and the server differ.");
        System.exit(differences.counts().isEmpty() ? 0 : 1);
    }

    private static void check(Server server, List<Collation> collations, Pattern checks, Differences differences) {
        differences.count("collations", collations.size());
        if (checks.matcher("strings").find()) {
            for (Collation collation : collations) {
                StringCheck.run(server, collation, Samples.of(collation, STRINGS), differences);
                differences.count("seeded strings", STRINGS);
            }
        }
        CharacterSet characterSet = collations.getFirst().characterSet();
        if (checks.matcher("relatives").find()
                && (!characterSet.isUnicode() || characterSet.name().equals("utf8mb4"))) {
            List<Sample> relatives = Samples.relatives(characterSet);
            for (Collation collation : collations) {
                StringCheck.run(server, collation, relatives, differences);
                differences.count("pairs of related characters", relatives.size());
            }
        }
        boolean characters = checks.matcher("characters").find();
        boolean conversion = checks.matcher("conversion").find();
        if (!characters && !conversion) {
            return;
        }
        Repertoire repertoire = new Repertoire(server, characterSet.name(), characterSet.maxBytesPerCharacter());
        server.drop(repertoire.table());
        if (characters) {
            try (CharacterCheck check = new CharacterCheck(server, repertoire, differences)) {
                check.run(collations);
            }
        }
        // Bytes from binary are not converted but relabelled, and the server refuses those that are malformed.
        if (conversion && !characterSet.isBinary()) {
            List<byte[]> texts = Arrays.stream(repertoire.codes())
                    .boxed()
                    .gather(Gatherers.windowFixed(CONVERSION_CHUNK))
                    .map(codes -> repertoire.bytes(
                            codes.stream().mapToInt(code -> code).toArray()))
                    .toList();
            ConversionCheck.run(
                    server, characterSet, texts, Collations.of(server.kind()).characterSets(), differences);
        }
    }
}
