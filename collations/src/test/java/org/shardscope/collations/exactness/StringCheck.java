package org.shardscope.collations.exactness;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.exactness.Samples.Sample;
import org.shardscope.collations.server.Server;

/** Weights, order and {@code LIKE} on seeded strings; and keys, hashes and explanations against the server's order. */
final class StringCheck {
    private static final int EXPLAINED = 200;

    private StringCheck() {}

    static void run(Server server, Collation collation, List<Sample> samples, Differences differences) {
        CharacterSet characterSet = collation.characterSet();

        List<Answer> answers = Answer.ofServer(server, collation, samples);
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            Answer expected = answers.get(i);
            Answer actual = Answer.ofLibrary(collation, sample);
            Supplier<String> text = () -> Differences.show(characterSet, sample.text);
            Supplier<String> pair = () -> text.get() + " " + Differences.show(characterSet, sample.other);
            differences.expect(collation + " weights", expected.weights(), actual.weights(), text);
            differences.expect(collation + " order", expected.order(), actual.order(), pair);
            differences.expect(
                    collation + " LIKE",
                    expected.like(),
                    actual.like(),
                    () -> text.get() + " " + Differences.show(characterSet, sample.pattern));
            boolean sameKey = Arrays.equals(collation.equalityKey(sample.text), collation.equalityKey(sample.other));
            differences.expect(collation + " key", expected.order() == 0, sameKey, pair);
            boolean sameHash = collation.hash(sample.text) == collation.hash(sample.other);
            differences.expect(collation + " hash", expected.order() == 0, sameHash, pair);
            if (i < EXPLAINED) {
                int order = collation
                        .explain(characterSet.decode(sample.text), characterSet.decode(sample.other))
                        .order();
                differences.expect(collation + " explanation", expected.order(), order, pair);
            }
        }
    }
}
