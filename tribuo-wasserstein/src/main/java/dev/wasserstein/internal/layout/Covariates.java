package dev.wasserstein.internal.layout;

import static dev.wasserstein.internal.util.Checks.createIllegalArgument;
import static dev.wasserstein.internal.util.Checks.require;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.tribuo.Example;
import org.tribuo.Feature;
import org.tribuo.FeatureMap;

/** The named features that an example holds beside its measure. */
public final class Covariates {
  private final List<String> names;
  private final List<String> suffixed;
  private final Set<String> spellings = new HashSet<>();

  Covariates(List<String> names) {
    this.names = List.copyOf(names);
    this.suffixed = Columns.appendSuffix(names);
    for (String name : names) {
      require(!name.isBlank(), "a covariate's name is blank");
      require(spellings.add(name), "the covariate '%s' stands twice", name);
    }
    spellings.addAll(suffixed);
  }

  public List<String> names() {
    return names;
  }

  /** Returns the names as {@code seen} spells them. */
  public List<String> names(FeatureMap seen) {
    return suffixed.stream().anyMatch(name -> seen.get(name) != null) ? suffixed : names;
  }

  boolean contains(String feature) {
    return spellings.contains(feature);
  }

  void checkDistinctFrom(List<String> features) {
    for (String name : features) {
      if (contains(name)) {
        throw createIllegalArgument(
            "the covariate '%s' has the name of one of the measure's features", name);
      }
    }
  }

  public void read(Example<?> example, double[] into) {
    for (int i = 0; i < names.size(); i++) {
      Feature feature = example.lookup(names.get(i));
      if (feature == null) {
        feature = example.lookup(suffixed.get(i));
      }
      if (feature == null) {
        throw createIllegalArgument(
            "covariate '%s' is missing; a zero must be given as a feature", names.get(i));
      }
      into[i] = finite(i, feature.getValue());
    }
  }

  public void write(double[] values, Example<?> example) {
    if (values.length != names.size()) {
      throw createIllegalArgument(
          "there are %d values for the covariates %s", values.length, names);
    }
    if (values.length > 0) {
      List<Feature> features = new ArrayList<>();
      for (int i = 0; i < values.length; i++) {
        features.add(new Feature(names.get(i), finite(i, values[i])));
      }
      example.addAll(features);
    }
  }

  private double finite(int index, double value) {
    if (!Double.isFinite(value)) {
      throw createIllegalArgument("covariate '%s' is not finite: %s", names.get(index), value);
    }
    return value;
  }
}
