package dev.pannier.serve;

/**
 * Why no run can start.
 *
 * @param status a few words that anyone may see
 * @param reason the cause, for those who may see the page
 */
public record Outage(String status, String reason) {}
