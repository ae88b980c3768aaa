/** Gives each argument as a command to the agent that the property `agent` names. */
public final class AgentCommands {
  private native String execute0(String command);

  public static void main(String[] commands) {
    System.load(System.getProperty("agent"));
    for (String command : commands) System.out.println(new AgentCommands().execute0(command));
  }
}
