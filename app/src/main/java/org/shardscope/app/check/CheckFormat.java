package org.shardscope.app.check;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.xml.XmlEscapers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.app.ui.Words;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.CheckReport.Entry;
import org.shardscope.engine.plan.check.CheckReport.Verdict;

/** The forms of a check's report. */
public enum CheckFormat {
    TEXT,
    JSON,
    JUNIT;

    private static final int JSON_FORMAT = 1;

    /** {@code error} says why the run proves nothing, whatever it found. */
    public String write(CheckVerdicts result, Optional<String> error) {
        return switch (this) {
            case TEXT -> text(result, error);
            case JSON -> json(result, error);
            case JUNIT -> junit(result, error);
        };
    }

    private static String text(CheckVerdicts result, Optional<String> error) {
        StringBuilder out = new StringBuilder(result.summary()).append('\n');
        for (Verdict verdict : Verdict.values()) {
            long executions = result.executions(verdict);
            out.append("  %6s  %s%s\n"
                    .formatted(
                            Words.whole(result.having(verdict).size()),
                            verdict.title(),
                            executions == 0 ? "" : " (" + Words.count(executions, "time") + ")"));
        }
        for (Entry entry : result.report().entries()) {
            if (result.fails(entry) || entry.unused()) {
                out.append("\n%s\n  %s\n%s"
                        .formatted(
                                heading(entry),
                                printable(entry.subject()),
                                details(result, entry).indent(4)));
            }
        }
        long failing = result.failing().size();
        long accepted = result.report().entries().stream()
                        .filter(entry -> !entry.unused())
                        .count()
                - failing;
        String outcome = error.map(reason -> "No verdict: " + reason)
                .orElse(failing == 0 ? "Passed." : "Failed, with " + Words.count(failing, "finding") + ".");
        return out.append('\n')
                .append(outcome)
                .append(accepted == 0 ? "" : " Accepted and not shown: " + Words.count(accepted, "finding") + ".")
                .append('\n')
                .toString();
    }

    /** Such as "Refused, 3 times, from line 12". */
    public static String heading(Entry entry) {
        return (entry.unused()
                        ? "Note on a table that no statement used"
                        : entry.verdict().title())
                + (entry.executions() > 0 ? ", " + Words.count(entry.executions(), "time") : "")
                + (entry.line() > 0 ? ", from line " + entry.line() : "");
    }

    private static String details(CheckVerdicts result, Entry entry) {
        return entry.issues().stream()
                .map(issue -> "%s%s [%s]%s\nFix: %s"
                        .formatted(
                                issue.verdict() == entry.verdict()
                                        ? ""
                                        : issue.verdict().title() + ": ",
                                printable(issue.cause()),
                                printable(issue.rule()),
                                entry.unused() || result.fails(entry, issue) ? "" : " (accepted)",
                                printable(issue.remedy())))
                .collect(Collectors.joining("\n"));
    }

    /** A log can hold anything, and none of it may reach a terminal or XML as a control character. */
    private static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}]", " ");
    }

    private static String json(CheckVerdicts result, Optional<String> error) {
        CheckReport report = result.report();
        ObjectNode root = JsonNodeFactory.instance
                .objectNode()
                .put("format", JSON_FORMAT)
                .put("vitess", report.vitess())
                .put("passed", error.isEmpty() && result.failing().isEmpty())
                .put("error", error.orElse(null))
                .put("statements", report.statements())
                .put("kinds", report.kinds());
        ArrayNode findings = root.putArray("findings");
        ArrayNode notes = root.putArray("notes");
        for (Entry entry : report.entries()) {
            ArrayNode issues = (entry.unused() ? notes : findings)
                    .addObject()
                    .put("kind", entry.verdict().id())
                    .put("subject", entry.subject())
                    .put("executions", entry.executions())
                    .put("line", entry.line() > 0 ? Long.valueOf(entry.line()) : null)
                    .put("fails", result.fails(entry))
                    .putArray("issues");
            entry.issues()
                    .forEach(issue -> issues.addObject()
                            .put("kind", issue.verdict().id())
                            .put("rule", issue.rule())
                            .put("executions", issue.executions())
                            .put("fails", result.fails(entry, issue))
                            .put("cause", issue.cause())
                            .put("remedy", issue.remedy()));
        }
        return root.toPrettyString() + "\n";
    }

    /** A case for the run as a whole, and one for each finding, which is skipped if it is accepted. */
    private static String junit(CheckVerdicts result, Optional<String> error) {
        List<Entry> entries = result.report().entries();
        int failures = result.failing().size();
        StringBuilder out = new StringBuilder("""
                <?xml version="1.0" encoding="UTF-8"?>
                <testsuite name="shardscope check" tests="%d" failures="%d" errors="%d" skipped="%d">
                  <testcase classname="vitess" name="The run">%s<system-out>%s</system-out></testcase>
                """.formatted(
                        entries.size() + 1,
                        failures,
                        error.isPresent() ? 1 : 0,
                        entries.size() - failures,
                        error.map(reason -> "<error message=\"" + xml(printable(reason)) + "\"/>")
                                .orElse(""),
                        xml(result.summary())));
        for (Entry entry : entries) {
            String outcome = result.fails(entry) ? "failure" : "skipped";
            out.append("  <testcase classname=\"vitess.%s\" name=\"%s\"><%s message=\"%s\">%s</%s></testcase>\n"
                    .formatted(
                            entry.verdict().id(),
                            xml(printable(entry.subject())),
                            outcome,
                            xml(heading(entry)),
                            xml(details(result, entry)),
                            outcome));
        }
        return out.append("</testsuite>\n").toString();
    }

    /** In ASCII, so that the console's encoding cannot contradict the declaration. */
    private static String xml(String text) {
        return XmlEscapers.xmlAttributeEscaper()
                .escape(text)
                .codePoints()
                .mapToObj(point -> point < 0x80 ? Character.toString(point) : "&#" + point + ";")
                .collect(Collectors.joining());
    }
}
