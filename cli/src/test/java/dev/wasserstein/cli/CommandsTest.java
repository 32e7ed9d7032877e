package dev.wasserstein.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  private static final String POWDERS = "../examples/data/powders.csv";

  private final SplittableRandom random = new SplittableRandom(1);
  private String messages = "";

  @TempDir Path directory;

  /** Runs a command in which {@code %} stands for the test's directory, and returns its output. */
  private String run(int expectedCode, String command) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int code =
        Main.run(
            new PrintWriter(out),
            new PrintWriter(err),
            Stream.of(command.split(" "))
                .map(word -> word.replace("%", directory.toString()))
                .toArray(String[]::new));
    messages = err.toString();
    assertThat(code).as(messages).isEqualTo(expectedCode);
    return out.toString();
  }

  private static List<CSVRecord> parse(String table) throws IOException {
    return CSVFormat.DEFAULT
        .builder()
        .setHeader()
        .get()
        .parse(new StringReader(table))
        .getRecords();
  }

  private static double findScore(String table, String predictor, String score) throws IOException {
    return Double.parseDouble(
        parse(table).stream()
            .filter(row -> row.get("predictor").equals(predictor) && row.get("score").equals(score))
            .findFirst()
            .orElseThrow()
            .get("value"));
  }

  private void write(String name, String content) throws IOException {
    Files.writeString(directory.resolve(name), content);
  }

  @Test
  void theManualsCommandsRun() throws IOException {
    List<String> commands = new ArrayList<>();
    for (String page : List.of("../README.md", "../docs/command-line.md")) {
      Files.readString(Path.of(page))
          .lines()
          .filter(line -> line.startsWith("cli/run ") && line.contains("examples/data"))
          .forEach(commands::add);
    }
    assertThat(commands).hasSizeGreaterThan(4);
    for (String line : commands.stream().distinct().toList()) {
      String command =
          line.replaceAll(" +#.*", "")
              .replace("cli/run ", "")
              .replace("examples/", "../examples/")
              .replace("target/", "%/");
      String output =
          run(0, command.startsWith("train") ? command + " --budget 0 --folds 2" : command);
      assertThat(output.isEmpty())
          .as(command)
          .isEqualTo(command.contains("--output") && !command.startsWith("train"));
    }
  }

  @Test
  void aTableGoesFromTrainingToTheSamePredictionsOfBothFiles() throws IOException {
    String scores =
        run(
            0,
            "train --data "
                + POWDERS
                + " --target strength --covariates water --group batch --output %/model --budget 0 --folds 2");
    assertThat(messages)
        .contains(
            "18 columns from '1.0 um' to '500.0 um'",
            "transformed by log",
            "Ids: the column 'sample'");
    // The simulated noise has a deviation of 0.5.
    assertThat(findScore(scores, "model", "RMSE"))
        .isBetween(0.4, 0.9)
        .isLessThan(findScore(scores, "random forest", "RMSE"));
    assertThat(findScore(scores, "model", "coverage")).isBetween(0.8, 1.0);
    assertThat(findScore(run(0, "evaluate --model %/model --data " + POWDERS), "model", "R2"))
        .isGreaterThan(0.98);
    assertThat(directory.resolve("model/report.html"))
        .content()
        .contains("Model of strength", " um</td>")
        .doesNotContain("DIM-0");

    write(
        "new.csv",
        Files.readString(Path.of(POWDERS))
            .lines()
            .limit(4)
            .map(line -> line.replaceFirst("^[^,]*,[^,]*,([^,]*),[^,]*", "$1"))
            .collect(Collectors.joining("\n")));
    List<CSVRecord> java = parse(run(0, "predict --model %/model --data %/new.csv"));
    List<CSVRecord> onnx = parse(run(0, "predict --model %/model/model.onnx --data %/new.csv"));
    assertThat(java.getFirst().getParser().getHeaderNames())
        .containsExactly("id", "strength", "lower_strength", "upper_strength", "novelty");
    assertThat(java).hasSize(3);
    for (int row = 0; row < 3; row++) {
      assertThat(Double.parseDouble(onnx.get(row).get("strength")))
          .isCloseTo(Double.parseDouble(java.get(row).get("strength")), within(1e-3));
    }
  }

  @Test
  void cloudsAreClassifiedAndNamesStayText() throws IOException {
    StringBuilder atoms = new StringBuilder("id,mass,x1,x2\n");
    StringBuilder classes = new StringBuilder("id,kind\n");
    for (int cloud = 0; cloud < 30; cloud++) {
      classes.append("=c").append(cloud).append(cloud % 2 == 0 ? ",<script>\n" : ",far\n");
      for (int atom = 0; atom < 4; atom++) {
        atoms.append(
            "=c%d,1,%s,%s\n"
                .formatted(cloud, random.nextGaussian(4 * (cloud % 2), 1), random.nextGaussian()));
      }
    }
    write("atoms.csv", atoms.toString());
    write("classes.csv", classes.toString());
    String scores =
        run(
            0,
            "train --data %/atoms.csv --coordinates x\\d --target-file %/classes.csv --class kind --output %/model --budget 0 --folds 2");
    assertThat(findScore(scores, "model", "accuracy")).isGreaterThan(0.9);
    assertThat(directory.resolve("model/report.html"))
        .content()
        .contains("&lt;script&gt;", "<td>x1</td>")
        .doesNotContain("<script>");
    CSVRecord second = parse(run(0, "predict --model %/model --data %/atoms.csv")).get(1);
    assertThat(second.toMap()).containsEntry("id", "'=c1").containsEntry("kind", "far");
    assertThat(Double.parseDouble(second.get("probability_far"))).isGreaterThan(0.8);
  }

  @Test
  void imagesAreClassifiedByDirectory() throws IOException {
    for (int index = 0; index < 16; index++) {
      BufferedImage image = new BufferedImage(6, 4, BufferedImage.TYPE_BYTE_GRAY);
      IntStream.range(0, 24)
          .forEach(
              pixel -> image.getRaster().setSample(pixel % 6, pixel / 6, 0, random.nextInt(20)));
      image.getRaster().setSample(index % 2 * 5, 1, 0, 255);
      ImageIO.write(
          image,
          "png",
          Files.createDirectories(
                  directory.resolve(index % 2 == 0 ? "images/left" : "images/right"))
              .resolve(index + ".png")
              .toFile());
    }
    run(0, "train --data %/images --class-from-directory --output %/model --folds 2");
    assertThat(parse(run(0, "predict --model %/model --data %/images/right")))
        .hasSize(8)
        .allMatch(row -> row.get("class").equals("right"));
  }

  @Test
  void distancesSearchAndALearnedDistanceAgreeWithTheClosedForm() throws IOException {
    write("origin.csv", "id,b10,b20,b30\nzero,1,0,0\n");
    write(
        "items.csv",
        "id,b10,b20,b30\n"
            + IntStream.range(0, 60)
                .mapToObj(i ->
                    "s%d,%s,%s,%s"
                        .formatted(
                            i, random.nextDouble(), random.nextDouble(), random.nextDouble()))
                .collect(Collectors.joining("\n"))
            + "\nnear,9,1,0\n");
    assertThat(
            Double.parseDouble(
                parse(run(0, "distance --data %/items.csv --to %/origin.csv --order 1"))
                    .getLast()
                    .get("zero")))
        .isCloseTo(1, within(1e-12));
    assertThat(
            parse(run(0, "search --data %/items.csv --queries %/origin.csv --neighbours 1"))
                .getFirst()
                .get("neighbour"))
        .isEqualTo("near");
    run(
        0,
        "train --data %/items.csv --reference %/origin.csv --order 1 --coverage 0 --folds 2 --output %/model");
    assertThat(findScore(run(0, "evaluate --model %/model --data %/items.csv"), "model", "R2"))
        .isGreaterThan(0.99);
    write("other.csv", "id,b1,b2,b3\nzero,1,0,0\n");
    run(1, "distance --data %/items.csv --to %/other.csv");
    assertThat(messages).contains("differ");
  }

  @Test
  void errorsAreOneLineWithAnExitCode() {
    run(2, "train --data x.csv");
    assertThat(messages).startsWith("error: Missing required option").hasLineCount(1);
    run(1, "predict --model %/none --data x.csv");
    assertThat(messages).contains("none does not exist").hasLineCount(1);
    run(1, "train --data " + POWDERS + " --target absent --output %/model");
    assertThat(messages.lines().toList().getLast()).startsWith("error: ").contains("absent");
    assertThat(directory).isEmptyDirectory();
    assertThat(run(0, "train --help")).contains("Examples:");
  }
}
