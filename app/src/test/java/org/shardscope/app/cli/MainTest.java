package org.shardscope.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.app.testing.CommandRun;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class MainTest {
    private static Stream<CommandSpec> tree(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec()),
                command.getSubcommands().values().stream().flatMap(MainTest::tree));
    }

    private static CommandRun run(String line) {
        return CommandRun.of(Stream.of(line.split(" ", -1)).skip(1).toArray());
    }

    @Test
    void everyCommandExplainsItselfAndRefusesAnUnknownOptionBriefly() {
        assertThat(tree(Main.commandLine()).filter(command -> !command.name().equals("help")))
                .hasSizeGreaterThan(15)
                .allSatisfy(command -> {
                    String name = command.qualifiedName();
                    CommandRun help = run(name + " --help");
                    assertThat(help.exitCode()).as(name).isZero();
                    assertThat(run(name.replace("shardscope", "shardscope help")))
                            .isEqualTo(help);
                    assertThat(help.err()).as(name).isEmpty();
                    assertThat(help.out())
                            .contains("Usage: " + name, command.subcommands().isEmpty() ? "Exit codes:" : "Commands:");
                    assertThat(command.args())
                            .allSatisfy(argument ->
                                    assertThat(argument.description()).isNotEmpty());

                    CommandRun wrong = run(name + " --zzz");
                    assertThat(wrong.exitCode()).as(name).isEqualTo(2);
                    assertThat(wrong.out()).as(name).isEmpty();
                    assertThat(wrong.err())
                            .startsWith("shardscope: ")
                            .hasLineCount(2)
                            .contains(name + " --help");
                });
    }

    @Test
    void aFolderBeforeTheCommandsNameIsTheCommands(@TempDir Path folder) {
        CommandRun run = CommandRun.of("--dir", folder, "throttle", "check", "--keyspace", "shop");
        assertThat(run.exitCode()).isEqualTo(3);
        assertThat(run.err()).contains("There is no " + folder.resolve("endpoints.json"));
    }

    @ParameterizedTest
    @CsvSource({
        "expalin, shardscope explain",
        "--dir a collate list, takes no --dir",
        "--dir a up --dir b, only once",
        "up --planner best, no planner 'best'",
        "advise --keyspace k --port 3306, --port goes with --host",
        "advise --keyspace k --host localhost, --host needs --user",
        "advise --keyspace k --host localhost:1 --port 2 --user u, but not both",
        "advise --keyspace k --host localhost/?x=y --user u, is not a host",
        "advise --keyspace k --host localhost --dir a, but not both"
    })
    void namesWhatIsWrongWithTheArguments(String arguments, String message) {
        CommandRun run = run("shardscope " + arguments);
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains(message);
    }
}
