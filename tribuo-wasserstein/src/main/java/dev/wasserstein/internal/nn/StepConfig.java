package dev.wasserstein.internal.nn;

/**
 * The settings of one optimizer step.
 *
 * @param weightDecay the share of each weight that is removed for each unit of learning rate
 * @param preconditioned true for SOAP, false for Adam
 * @param averagingWeight the new parameters' share in their running average
 */
public record StepConfig(
    double learningRate, double weightDecay, boolean preconditioned, double averagingWeight) {}
