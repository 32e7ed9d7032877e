package dev.wasserstein.internal.table;

import static dev.wasserstein.internal.util.Checks.require;

import dev.wasserstein.data.SummaryRows;
import java.nio.charset.Charset;
import java.util.List;

/**
 * What a user states about a file's form.
 *
 * @param decimalMark a point, a comma, or empty if the file's numbers are to show it
 * @param sheet the name of a worksheet, or empty for the one that has the columns
 * @param hasRowNames true if each row starts with a cell that the header does not name
 */
public record TableFormat(
    Charset charset,
    String decimalMark,
    String sheet,
    boolean samplesInColumns,
    boolean hasHeader,
    boolean hasRowNames,
    SummaryRows summaryRows) {
  /** Checks the decimal mark. */
  public TableFormat {
    require(
        List.of("", ".", ",").contains(decimalMark),
        "the decimalMark must be . or , but is %s",
        decimalMark);
  }

  /** Returns the format of a target file, which shares only the charset and the decimal mark. */
  public TableFormat forTargetFile() {
    return new TableFormat(charset, decimalMark, "", false, true, false, SummaryRows.KEEP);
  }

  TableFormat transpose() {
    return new TableFormat(
        charset, decimalMark, sheet, !samplesInColumns, hasHeader, hasRowNames, summaryRows);
  }
}
