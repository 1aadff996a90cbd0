package entities;

public final class AccountFixtures {
    public static Account invitedAccount(String name) {
        Account account = new Account();
        account.setLogin(name + "@corp");
        account.setInvited(true);
        return account;
    }

    /** No test may call it: what it does is not all understood. */
    public static Account anyAccount() {
        Account account = new Account();
        if (Math.random() < 0.5) {
            account.setActive(true);
        }
        return account;
    }
}
