package org.shardscope.client.admin.workflow;

import java.util.List;
import org.shardscope.client.topology.TabletType;

/** How much of each kind of traffic goes to a workflow's target. */
public record Traffic(Share replica, Share rdonly, Share writes) {
    public static final Traffic UNKNOWN = new Traffic(Share.UNKNOWN, Share.UNKNOWN, Share.UNKNOWN);

    public enum Share {
        NONE,
        /** In some cells, or of some shards. */
        SOME,
        ALL,
        UNKNOWN
    }

    /** vtctld gives this only as sentences, such as "All Reads Switched. Writes Not Switched". */
    static Traffic parse(String text) {
        List<String> sentences = List.of(text.split("\\. ", -1));
        return new Traffic(reads(sentences, "Replica"), reads(sentences, "Rdonly"), share(sentences, "Writes"));
    }

    private static Share reads(List<String> sentences, String type) {
        if (sentences.contains(type + " not switched")) {
            return Share.NONE;
        }
        return sentences.contains("All " + type + " Reads Switched") ? Share.ALL : share(sentences, "Reads");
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

    public Share of(TabletType type) {
        return switch (type) {
            case PRIMARY -> writes;
            case REPLICA -> replica;
            case RDONLY -> rdonly;
            default -> Share.UNKNOWN;
        };
    }

    public Share reads() {
        return replica == rdonly ? replica : Share.SOME;
    }

    public boolean known() {
        return replica != Share.UNKNOWN && rdonly != Share.UNKNOWN && writes != Share.UNKNOWN;
    }

    public boolean allSwitched() {
        return reads() == Share.ALL && writes == Share.ALL;
    }

    public boolean noneSwitched() {
        return reads() == Share.NONE && writes == Share.NONE;
    }
}
