package org.shardscope.client.admin.workflow;

import java.util.List;

/** How much of the traffic goes to a workflow's target. */
public record Traffic(Share reads, Share writes) {
    public static final Traffic UNKNOWN = new Traffic(Share.UNKNOWN, Share.UNKNOWN);

    public enum Share {
        NONE,
        SOME,
        ALL,
        UNKNOWN
    }

    /** vtctld gives this only as sentences, such as "All Reads Switched. Writes Not Switched". */
    static Traffic parse(String text) {
        List<String> sentences = List.of(text.split("\\. ", -1));
        return new Traffic(share(sentences, "Reads"), share(sentences, "Writes"));
    }

    private static Share share(List<String> sentences, String subject) {
        if (sentences.stream().anyMatch(sentence -> sentence.startsWith(subject + " partially"))) {
            return Share.SOME;
        }
        if (sentences.contains(subject + " Not Switched")) {
            return Share.NONE;
        }
        return sentences.contains(subject + " Switched") || sentences.contains("All " + subject + " Switched")
                ? Share.ALL
                : Share.UNKNOWN;
    }

    public boolean known() {
        return reads != Share.UNKNOWN && writes != Share.UNKNOWN;
    }

    public boolean allSwitched() {
        return reads == Share.ALL && writes == Share.ALL;
    }

    public boolean noneSwitched() {
        return reads == Share.NONE && writes == Share.NONE;
    }
}
